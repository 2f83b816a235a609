#include "folder.h"

#include "messages.h"
#include "progress.h"

#include "base/clock.h"
#include "folder/earlier.h"
#include "folder/output_file.h"
#include "provenance/as_run.h"
#include "provenance/model_file.h"
#include "report/report.h"

double folder_bytes(const model *m, const recording *what, double share_left) {
  enum { SMALL_FILES = 8 }; /* The summary, the energy, the config, lists for ParaView and the like. */
  return share_left * recorder_bytes(m, what) + as_run_bytes(m) + SMALL_FILES * output_file_bytes(1) +
         report_bytes(what, m->whole.receivers, model_sample_count(m));
}

static status check_directory(const run_setup *setup, double bytes, error *err) {
  const model_inputs *inputs = &setup->model->inputs;
  const inventory *files = folder_inventory(setup->folder);
  const file_path name = folder_name(setup->folder);
  status st = folder_check_room(name.text, bytes, setup->checkpoint != NULL ? 0 : inventory_file_count(files), err);
  if (st == OK) st = earlier_check_inputs(name.text, files, inputs->paths, inputs->count, err);
  return st == OK ? earlier_check(name.text, files, setup->checkpoint != NULL, err) : st;
}

status folder_check(const run_setup *setup, const run_outputs *what, double bytes, error *err) {
  const comm *ranks = setup->model->problem.ranks;
  bytes += recorder_spill_bytes(setup->model, what->recording);
  status st = comm_agree(ranks, model_add_input(setup->model, setup->config->root->origin, err), err);
  if (st == OK) st = inventory_of_run(setup->model, what, folder_inventory(setup->folder), err);
  return st == OK ? comm_agree(ranks, comm_rank(ranks) == 0 ? check_directory(setup, bytes, err) : OK, err) : st;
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

status folder_flush_after(status stepped, recorder *records, error *err) {
  error ignored;
  const status flushed = recorder_flush(records, stepped == OK ? err : &ignored);
  return stepped == OK ? flushed : stepped;
}

bool folder_write_report(const run_setup *setup) {
  error cause;
  if (comm_rank(setup->model->problem.ranks) != 0) return false;
  if (folder_explain(setup->folder, report_write(setup->directory, &cause), &cause) == OK) return true;
  message_print("warning", "there is no report: %s", cause.message);
  return false;
}

static void count_report(const run_setup *setup, run_summary *summary, double seconds) {
  error cause;
  if (folder_explain(setup->folder, summary_add_report(setup->directory, summary, seconds, &cause), &cause) != OK)
    message_print("warning", "the summary lacks the report's time: %s", cause.message);
}

void folder_finish(const run_setup *setup, run_summary *summary) {
  const comm *ranks = setup->model->problem.ranks;
  const double before = clock_seconds();
  const bool reported = folder_write_report(setup);
  if (reported && summary != NULL) count_report(setup, summary, clock_seconds() - before);
  char outcome[64] = "already: an earlier run has reached end_time";
  if (summary != NULL)
    snprintf(outcome, sizeof outcome, "in %s", progress_duration(clock_seconds() - setup->started).text);
  const file_path name = folder_name(setup->folder);
  message_log(ranks, "done", "%s; the results are in %s", outcome, name.text);
  if (reported) message_log(ranks, "report", "%s/" OUTPUT_REPORT, name.text);
}
