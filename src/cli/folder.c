#include "folder.h"

#include "messages.h"
#include "progress.h"

#include "base/clock.h"
#include "inverse/model_file.h"
#include "report/report.h"
#include "results/as_run.h"
#include "results/output.h"

static status check_directory(const run_setup *setup, double bytes, error *err) {
  const model_inputs *inputs = &setup->model->inputs;
  status st = output_check(setup->directory, bytes, err);
  if (st == OK) st = output_check_input(setup->directory, setup->config->root->origin, err);
  for (int64_t i = 0; i < inputs->count && st == OK; i++)
    st = output_check_input(setup->directory, inputs->paths[i], err);
  return st;
}

status folder_check(const run_setup *setup, double bytes, error *err) {
  const comm *ranks = setup->model->problem.ranks;
  return comm_agree(ranks, comm_rank(ranks) == 0 ? check_directory(setup, bytes, err) : OK, err);
}

run_summary folder_summary(const run_setup *setup, const recording *what, const solver *s, run_history history) {
  return (run_summary){.version = SEISSOLC_VERSION,
                       .config = setup->config->root->origin,
                       .model = setup->model,
                       .recording = what,
                       .solver = solver_describe(s),
                       .history = history};
}

status folder_start(const run_setup *setup, const run_summary *summary, bool with_model, error *err) {
  status st = as_run_write(setup->directory, setup->config->root, setup->model, err);
  if (st == OK) st = summary_write_start(setup->directory, summary, err);
  return st == OK && with_model ? model_file_write(setup->model, setup->directory, err) : st;
}

status folder_flush_after(status stepped, seismograms *records, error *err) {
  error ignored;
  const status flushed = seismograms_flush(records, stepped == OK ? err : &ignored);
  return stepped == OK ? flushed : stepped;
}

bool folder_write_report(const run_setup *setup) {
  error cause;
  if (comm_rank(setup->model->problem.ranks) != 0) return false;
  if (report_write(setup->directory, &cause) == OK) return true;
  message_print("warning", "there is no report: %s", cause.message);
  return false;
}

void folder_finish(const run_setup *setup, const char *outcome) {
  const comm *ranks = setup->model->problem.ranks;
  char timed[64];
  snprintf(timed, sizeof timed, "in %s", progress_duration(clock_seconds() - setup->started).text);
  const bool reported = folder_write_report(setup);
  message_log(ranks, "done", "%s; the results are in %s", outcome != NULL ? outcome : timed, setup->directory);
  if (reported) message_log(ranks, "report", "%s/" OUTPUT_REPORT, setup->directory);
}
