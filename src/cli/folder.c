#include "folder.h"

#include "messages.h"
#include "progress.h"

#include "base/clock.h"
#include "report/report.h"
#include "results/output.h"

static bool speaks(const run_plan *plan) { return comm_rank(plan->model->problem.ranks) == 0; }

status folder_check(const run_plan *plan, double bytes, error *err) {
  const model *m = plan->model;
  status st = speaks(plan) ? output_check(plan->directory, bytes, err) : OK;
  if (st == OK && speaks(plan)) st = output_check_input(plan->directory, plan->config->root->origin, err);
  for (int64_t i = 0; i < m->inputs.count && st == OK && speaks(plan); i++)
    st = output_check_input(plan->directory, m->inputs.paths[i], err);
  return comm_agree(m->problem.ranks, st, err);
}

bool folder_write_report(const run_plan *plan) {
  error cause;
  if (!speaks(plan)) return false;
  if (report_write(plan->directory, &cause) == OK) return true;
  error_set(&cause, NULL, 0, "there is no report: %s", cause.message);
  message_print("warning", cause.message);
  return false;
}

void folder_name_results(const run_plan *plan, const char *outcome) {
  char timed[64];
  snprintf(timed, sizeof timed, "in %s", progress_duration(clock_seconds() - plan->started).text);
  const bool reported = folder_write_report(plan);
  if (speaks(plan))
    fprintf(stderr, "done       %s; the results are in %s\n", outcome != NULL ? outcome : timed, plan->directory);
  if (reported) fprintf(stderr, "report     %s/" OUTPUT_REPORT "\n", plan->directory);
}
