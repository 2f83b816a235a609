/* The stages of a run, and its one loop. forward.c and adjoint.c say what each kind of run does in them. */
#include "run/parts.h"

#include "base/clock.h"
#include "folder/output_file.h"
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

/* Every failure leaves through here. */
static status explain(const simulation *s, status st, error *err) {
  if (st == OK || s == NULL) return st;
  if (st == FAILED && s->kind->memory_remedy != NULL && strcmp(err->message, OUT_OF_MEMORY) == 0)
    return fail(err, st, "out of memory; %s", s->kind->memory_remedy);
  if (st == BAD_INPUT && model_is_stand_in(&s->model))
    st = fail(err, st, "%s (found on a coarse mesh of the box; --check on the job's ranks is exact)", err->message);
  return folder_explain(s->folder, st, err);
}

/* Earlier results move in the order of the list. The checkpoint is first, so that a kill meanwhile leaves none without
 * the results that go with it, and the list's own folder is last. With NULL, it lists what any run may write. */
static void list_files(const simulation *s, inventory *list) {
  if (s == NULL || s->kind->resume != NULL) inventory_add(list, OUTPUT_CHECKPOINT);
  inventory_add(list, OUTPUT_SUMMARY);
  inventory_add(list, OUTPUT_REPORT);
  const run_kind *kind = s != NULL ? s->kind : &adjoint_run; /* Which alone has files of its own. */
  if (kind->files != NULL) kind->files(list);
  observers_files(s != NULL ? s->observers : NULL, list);
  inventory_add(list, OUTPUT_AS_RUN "/");
}

void run_list_any_files(inventory *list) { list_files(NULL, list); }

static status check_folder(simulation *s, error *err) {
  enum { SMALL_FILES = 7 }; /* The summary, the config, lists for ParaView and the like. */
  const checkpoint_header *from = &s->resumed.header;
  const double share_left = 1 - (double)from->tick * from->dt / s->model.problem.end_time;
  run_plan *plan = &s->plan;
  plan->disk_bytes += observers_bytes(s->observers, share_left) + SMALL_FILES * output_file_bytes(1) + REPORT_BYTES;
  plan->spill_bytes = observers_spill_bytes(s->observers);
  list_files(s, &folder_files(s->folder)->own);
  list_files(NULL, &folder_files(s->folder)->unlisted);
  TRY(comm_agree(s->ranks, model_add_input(&s->model, s->config->origin, err), err));
  return folder_check(s->folder, &s->model, plan->disk_bytes + plan->spill_bytes, s->resumes, err);
}

/* A run warns of a coarse mesh too, and not only a check. */
static void find_coverage(simulation *s) {
  if (model_is_stand_in(&s->model)) return;
  s->plan.coverage = coverage_find(&s->model);
  coverage_warn(&s->plan.coverage, s->config, &s->model.warnings);
}

static status create(simulation *s, error *err) {
  s->own = calloc(1, s->kind->state_bytes);
  TRY(comm_agree(s->ranks, s->own != NULL ? OK : fail_memory(err), err));
  if (s->kind->check_config != NULL) TRY(s->kind->check_config(s->config, err));
  TRY(run_load(s, err));
  s->plan.model = &s->model;
  const observer_setup setup = {
      .config = s->config, .model = &s->model, .directory = folder_path(s->folder), .is_adjoint = s->kind->is_adjoint};
  TRY(observers_create(setup, &s->history, &s->observers, err));
  history_timer(&s->history, "checkpoints"); /* Every summary has these two. */
  history_timer(&s->history, "ending");
  TRY(s->kind->prepare(s, err));
  TRY(check_folder(s, err));
  if (s->kind->plan != NULL) TRY(s->kind->plan(s, err));
  find_coverage(s);
  return OK;
}

status simulation_create(const run_options *options, simulation **out, error *err) {
  simulation *s = *out = calloc(1, sizeof *s);
  TRY(comm_agree(options->ranks, s != NULL ? OK : fail_memory(err), err));
  s->options = *options;
  s->requests = (run_requests){options->callbacks.request, options->callbacks.context};
  s->ranks = options->ranks;
  s->config = options->config->root;
  s->kind = options->data != NULL ? &adjoint_run : &forward_run;
  if (options->began == 0) s->options.began = clock_seconds();
  return explain(s, create(s, err), err);
}

const run_plan *simulation_plan(const simulation *s) { return &s->plan; }

static void add_outputs(const void *outputs, json *summary) { observers_summarize(outputs, summary); }

static run_summary summary_of(const simulation *s) {
  return (run_summary){.version = SEISSOLC_VERSION,
                       .config = s->config->origin,
                       .model = &s->model,
                       .add_outputs = add_outputs,
                       .outputs = s->observers,
                       .solver = solver_describe(s->solver),
                       .history = &s->history};
}

static void log_output(void *context, const log_line *line) { run_log(context, line->label, "%s", line->text); }

static void announce(simulation *s) {
  const run_callbacks *caller = &s->options.callbacks;
  const solver_report now = solver_describe(s->solver);
  if (caller->started != NULL) caller->started(caller->context, s, now);
  observers_announce(s->observers, log_output, s);
  if (s->resumes) {
    const double time = clock_time(&s->model.clock, observer_elapsed(s->solver));
    run_log(s, "restart", "from the checkpoint at t = %.6g s", time);
  } else if (s->options.restart) {
    const file_path checkpoint = path_in(folder_name(s->folder).text, OUTPUT_CHECKPOINT);
    run_log(s, "restart", "from t = 0, since there is no %s", checkpoint.text);
  }
  const char *previous = folder_previous(s->folder);
  if (previous != NULL) run_log(s, "earlier", "results were moved to %s", previous);
}

static status start(simulation *s, error *err) {
  const char *directory = folder_path(s->folder);
  TRY(s->kind->create_solver(s, err));
  TRY(folder_hold(s->folder, s->options.restart, err));
  if (s->resumes && summary_has_reached(s->ranks, directory, &s->model.clock)) {
    s->is_over = s->outcome.was_finished = true;
    return OK;
  }
  if (s->resumes) TRY(s->kind->resume(s, err));
  TRY(s->resumes ? folder_reopen(s->folder, err) : folder_set_aside(s->folder, err));
  announce(s);
  const run_summary summary = summary_of(s);
  TRY(observers_start(s->observers, summary.solver.tick, err));
  TRY(summary_write_start(directory, &summary, err));
  s->counted = clock_seconds();
  s->history.setup_seconds += s->counted - s->options.began;
  if (s->kind->begin != NULL) TRY(s->kind->begin(s, err));
  run_count_stepping(s);
  return OK;
}

status simulation_start(simulation *s, error *err) { return explain(s, start(s, err), err); }

bool simulation_is_over(const simulation *s) { return s->is_over; }

void run_count_stepping(simulation *s) {
  const double now = clock_seconds();
  s->history.stepping_seconds += now - s->counted;
  s->counted = now;
}

static status take_stride(simulation *s, error *err) {
  int64_t votes[VOTES] = {0};
  TRY(s->kind->advance(s, votes, err));
  const status polled = observers_poll(s->observers, err);
  votes[VOTE_FAILURE] = polled != OK;
  if (s->requests.take != NULL) votes[VOTE_REQUEST] = s->requests.take(s->requests.context);
  comm_reduce_integers(s->ranks, COMM_MAX, votes, VOTES);
  if (votes[VOTE_FAILURE]) return comm_agree(s->ranks, polled, err);
  return s->kind->react(s, votes, err);
}

status simulation_step(simulation *s, error *err) {
  const run_callbacks *caller = &s->options.callbacks;
  if (s->is_over) return OK;
  s->counted = clock_seconds();
  const status st = take_stride(s, err);
  if (st != OK) {
    error ignored;
    observers_flush(s->observers, &ignored); /* What was recorded before a failure helps to find its cause. */
    return explain(s, st, err);
  }
  run_count_stepping(s);
  if (!s->is_over && caller->progress != NULL)
    caller->progress(caller->context, s->share_done, s->share_simulated, s->history.stepping_seconds);
  return OK;
}

/* The results stand without the report, so a failure is only a warning. `summary` is NULL, or the one that was written,
 * which gains the report's time. */
static void write_report(simulation *s, run_summary *summary) {
  if (comm_rank(s->ranks) != 0) return;
  const char *directory = folder_path(s->folder);
  const double before = clock_seconds();
  error cause;
  if (folder_explain(s->folder, observers_write_report(directory, &cause), &cause) != OK) {
    run_warn(s, "there is no report: %s", cause.message);
    return;
  }
  s->outcome.has_report = true;
  if (summary == NULL) return;
  const status st = summary_add_report(directory, summary, clock_seconds() - before, &cause);
  if (folder_explain(s->folder, st, &cause) != OK)
    run_warn(s, "the summary lacks the report's time: %s", cause.message);
}

static status finish(simulation *s, error *err) {
  if (s->outcome.was_finished) {
    write_report(s, NULL);
    return OK;
  }
  s->counted = clock_seconds();
  run_summary summary = summary_of(s);
  TRY(observers_flush(s->observers, err));
  TRY(s->kind->finish(s, &summary, err));
  const bool is_complete = s->outcome.stopped_by == REQUEST_NONE;
  if (is_complete) TRY(summary_write(folder_path(s->folder), &summary, err));
  write_report(s, is_complete ? &summary : NULL);
  return OK;
}

status simulation_finish(simulation *s, run_outcome *out, error *err) {
  TRY(explain(s, finish(s, err), err));
  *out = s->outcome;
  out->folder = folder_name(s->folder);
  return OK;
}

status simulation_run(simulation *s, run_outcome *out, error *err) {
  TRY(simulation_start(s, err));
  while (!simulation_is_over(s)) TRY(simulation_step(s, err));
  return simulation_finish(s, out, err);
}

void simulation_destroy(simulation *s) {
  if (s == NULL) return;
  if (s->own != NULL) s->kind->destroy(s);
  free(s->own);
  observers_destroy(s->observers);
  folder_close(s->folder);
  free(s->name);
  model_free(&s->model);
  resume_free(&s->resumed);
  free(s);
}
