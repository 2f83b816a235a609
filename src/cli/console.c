#include "console.h"

#include "describe.h"
#include "messages.h"
#include "progress.h"
#include "signals.h"

#include "base/clock.h"
#include "folder/folder.h"

typedef struct console {
  const comm *ranks;
  bool is_adjoint;
  progress line;
} console;

static void on_started(void *context, const simulation *s, solver_report report) {
  console *c = context;
  const run_plan *plan = simulation_plan(s);
  const model *m = plan->model;
  if (!c->is_adjoint) signals_catch_term();
  describe_start(m, report);
  if (comm_rank(c->ranks) == 0) describe_adjoint(stderr, plan);
  c->line = progress_on_stderr(c->ranks, c->is_adjoint ? 0 : m->problem.end_time);
  c->line.lead = m->clock.lead;
  c->line.may_end_sooner = m->clock.is_auto;
}

static void on_log(void *context, const char *label, const char *text) {
  const console *c = context;
  message_log(c->ranks, label, "%s", text);
}

void console_warn(void *context, const char *text) {
  (void)context;
  message_print("warning", "%s", text);
}

static void on_progress(void *context, double share_done, double share_simulated, double seconds) {
  console *c = context;
  progress_update(&c->line, share_done, share_simulated, seconds);
}

run_request console_request(void *context) {
  (void)context;
  return signals_take();
}

static status take_to_end(simulation *run, progress *line, run_outcome *outcome, error *err) {
  status st = simulation_start(run, err);
  while (st == OK && !simulation_is_over(run)) st = simulation_step(run, err);
  progress_end(line);
  return st == OK ? simulation_finish(run, outcome, err) : st;
}

static status tell_outcome(const comm *ranks, const run_outcome *outcome, double seconds, error *err) {
  const char *folder = outcome->folder.text;
  if (outcome->stopped_by != REQUEST_NONE) {
    return fail(err, FAILED, "stopped by %s at t = %.6g s, after writing %s; add --restart to go on",
                signals_name(outcome->stopped_by), outcome->stopped_at, path_in(folder, OUTPUT_CHECKPOINT).text);
  }
  if (outcome->was_finished) {
    message_log(ranks, "done", "already: an earlier run has reached end_time; the results are in %s", folder);
  } else {
    message_log(ranks, "done", "in %s; the results are in %s", progress_duration(seconds).text, folder);
  }
  if (outcome->has_report) message_log(ranks, "report", "%s/" OUTPUT_REPORT, folder);
  return OK;
}

status console_run(run_options options, error *err) {
  console c = {.ranks = options.ranks, .is_adjoint = options.data != NULL};
  options.callbacks = (run_callbacks){&c, on_started, on_log, console_warn, on_progress, console_request};
  simulation *run = NULL;
  run_outcome outcome;
  status st = simulation_create(&options, &run, err);
  if (st == OK) st = take_to_end(run, &c.line, &outcome, err);
  if (st == OK) st = tell_outcome(c.ranks, &outcome, clock_seconds() - options.began, err);
  simulation_destroy(run);
  return st;
}
