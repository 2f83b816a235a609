#include "adjoint_run.h"

#include "describe.h"
#include "messages.h"
#include "progress.h"

#include "base/clock.h"
#include "folder/folder.h"
#include "inverse/gradient_file.h"
#include "provenance/model_file.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct adjoint_run {
  run_setup setup;
  const comm *ranks;
  recording recording;
  misfit *comparison;
  double time_interval; /* Of the time functions' gradient. */

  recorder *records;
  adjoint *solver;
  run_history history;
  double misfit;
};

status adjoint_run_check_config(const node *config, error *err) {
  const node *chosen = node_find(config, "precision"), *initial = node_find(config, "initial");
  if (chosen->choice != PRECISION_DOUBLE)
    return refuse(err, chosen, "an adjoint run needs double precision; add --set precision=double");
  const node *end = node_find(config, "end_time");
  if (end->choice == CHOICE_AUTO)
    return refuse(err, end,
                  "a misfit needs records of one length for every model; give the time in s, such as the end_time in a "
                  "forward run's summary.json");
  if (initial != NULL) return refuse(err, initial, "an adjoint run starts from rest; add --set initial=null");
  const node *sources = node_find(config, "sources");
  return sources->count > 0 ? OK : refuse(err, sources, "an adjoint run needs one; its moment tensor may be 0");
}

/* One config serves forward and adjoint runs, so what only the first kind writes is no fault. */
static void warn_of_unused_outputs(const node *config, warnings *list) {
  const node *outputs = node_find(config, "output"), *checkpoints = node_find(config, "checkpoint");
  const node *unused[] = {node_find(outputs, "volume"), node_find(outputs, "surface"), node_find(outputs, "audio"),
                          node_find(checkpoints, "interval"), node_find(checkpoints, "wall_interval")};
  for (size_t i = 0; i < sizeof unused / sizeof(const node *); i++) {
    if (unused[i] != NULL) warn_with(list, node_error, unused[i], "has no effect on an adjoint run");
  }
}

static status read_recording(const node *config, recording *out, error *err) {
  const status st = recording_read(config, out, err);
  if (st != OK || !out->has_quantity[QUANTITY_ROTATION]) return st;
  return refuse(err, node_find(node_find(node_find(config, "output"), "seismograms"), "quantities"),
                "an adjoint run records no rotation; take it off this list");
}

double adjoint_run_bytes(const adjoint_run *r) {
  const model *m = r->setup.model;
  return folder_bytes(m, &r->recording, 1) + model_file_bytes(m) + gradient_file_bytes(m, r->time_interval);
}

status adjoint_run_prepare(const run_setup *setup, misfit_data data, adjoint_run **out, error *err) {
  model *m = setup->model;
  const problem *p = &m->problem;
  const node *config = setup->config->root;
  adjoint_run *r = *out = calloc(1, sizeof *r);
  if (r != NULL) *r = (adjoint_run){.setup = *setup, .ranks = p->ranks};
  status st = r != NULL ? read_recording(config, &r->recording, err) : fail_memory(err);
  if (st == OK && adjoint_supports(p, err) != OK) st = refuse(err, node_find(config, "order"), "%s", err->message);
  st = comm_agree(p->ranks, st, err);
  if (st == OK) st = misfit_create(config, data, m, &r->comparison, err);
  if (st == OK) st = gradient_file_interval(config, m, &r->time_interval, err);
  warn_of_unused_outputs(config, &m->warnings);
  const run_outputs outputs = {.recording = &r->recording, .is_adjoint = true, .has_model = true};
  return st == OK ? folder_check(setup, &outputs, adjoint_run_bytes(r), err) : st;
}

static status take_sample(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  const adjoint_run *r = context;
  const sample_sink files = recorder_sink(r->records);
  misfit_take(r->comparison, receiver, sample, values);
  return files.take(files.context, receiver, sample, values, err);
}

status adjoint_run_plan(adjoint_run *r, error *err) {
  model *m = r->setup.model;
  const node *section = node_find(r->setup.config->root, "adjoint"), *memory = node_find(section, "memory_gb");
  const double budget = memory->choice == CHOICE_AUTO ? 0 : 1e9 * memory->number;
  status st = comm_agree(r->ranks, recorder_create(m, &r->recording, r->setup.directory, &r->records, err), err);
  m->receivers.sink = (sample_sink){.take = take_sample, .context = r};
  if (st == OK) st = adjoint_create(&m->problem, budget, &r->solver, err);
  return st == BAD_INPUT ? refuse(err, section, "%s", err->message) : st;
}

adjoint_lines adjoint_run_describe(const adjoint_run *r) {
  adjoint_lines lines;
  char data[256];
  misfit_describe(r->comparison, data, sizeof data);
  snprintf(lines.text, sizeof lines.text, "data       %s\n", data);
  if (r->solver == NULL) return lines;
  const adjoint_report report = adjoint_describe(r->solver);
  text_append(lines.text, sizeof lines.text,
              "adjoint    %" PRId64 " segment(s) and %" PRId64
              " snapshot(s) in %.3g of %.3g GB a rank; it runs forwards %.2f times, and backwards once\n",
              report.plan.segments, report.plan.snapshots, 1e-9 * report.plan.bytes, 1e-9 * report.budget,
              report.plan.forward_runs);
  return lines;
}

static run_summary summary_of(const adjoint_run *r) {
  return folder_summary(&r->setup, &r->recording, adjoint_describe(r->solver).solver, r->history);
}

static status start_outputs(adjoint_run *r, error *err) {
  const run_summary summary = summary_of(r);
  describe_start(r->setup.model, summary.solver);
  if (comm_rank(r->ranks) == 0) fputs(adjoint_run_describe(r).text, stderr);
  describe_previous(r->ranks, folder_previous(r->setup.folder));
  const status st = folder_start(&r->setup, &summary, true, err);
  return st == OK ? recorder_start(r->records, 0, err) : st;
}

static status go_forwards(adjoint_run *r, progress *line, double began, error *err) {
  status st = OK;
  while (st == OK && !adjoint_describe(r->solver).forward_done) {
    st = adjoint_forward(r->solver, err);
    if (st == OK) st = comm_agree(r->ranks, recorder_poll(r->records, err), err);
    progress_update(line, adjoint_describe(r->solver).done, clock_seconds() - began);
  }
  const double before = clock_seconds();
  st = folder_flush_after(st, r->records, err);
  r->history.seconds[TASK_SEISMOGRAMS] = clock_seconds() - before;
  return st;
}

static status go_both_ways(adjoint_run *r, error *err) {
  const double began = clock_seconds();
  const double *seeds = NULL;
  progress line = progress_on_stderr(r->ranks, 0);
  status st = go_forwards(r, &line, began, err);
  if (st == OK) st = misfit_evaluate(r->comparison, &r->misfit, &seeds, err);
  if (st == OK) st = misfit_write(r->comparison, r->setup.directory, err);
  while (st == OK && !adjoint_describe(r->solver).backward_done) {
    progress_update(&line, adjoint_describe(r->solver).done, clock_seconds() - began);
    st = gradient_backward(r->solver, seeds, err);
  }
  progress_end(&line);
  if (st == OK)
    st = gradient_file_write(r->setup.model, r->solver, r->time_interval, r->misfit, r->setup.directory, err);
  r->history.seconds[TASK_STEPPING] = clock_seconds() - began;
  return st;
}

status adjoint_run_execute(adjoint_run *r, error *err) {
  status st = solver_verify(adjoint_describe(r->solver).solver, err);
  if (st == OK) st = folder_hold(r->setup.folder, false, err);
  if (st == OK) st = folder_set_aside(r->setup.folder, err);
  if (st == OK) st = start_outputs(r, err);
  r->history.seconds[TASK_SETUP] = clock_seconds() - r->setup.started;
  if (st == OK) st = go_both_ways(r, err);
  recorder_destroy(r->records); /* Closes the files that the report is made from. */
  r->records = NULL;
  if (st != OK) return st;
  const adjoint_report report = adjoint_describe(r->solver);
  run_summary summary = summary_of(r);
  summary.adjoint = &report;
  summary.misfit = r->misfit;
  st = summary_write(r->setup.directory, &summary, err);
  if (st == OK && !isnan(r->misfit)) message_log(r->ranks, "misfit", "%.10g", r->misfit);
  if (st == OK) folder_finish(&r->setup, &summary);
  return st;
}

void adjoint_run_destroy(adjoint_run *r) {
  if (r == NULL) return;
  adjoint_destroy(r->solver);
  recorder_destroy(r->records);
  misfit_destroy(r->comparison);
  free(r);
}
