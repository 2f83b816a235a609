#include "console_study.h"

#include "console.h"
#include "describe.h"
#include "messages.h"
#include "progress.h"
#include "signals.h"

#include "base/clock.h"
#include "comm/groups.h"

#include <inttypes.h>
#include <string.h>

typedef struct console {
  bool is_adjoint;
  const study_member *members, *running; /* The second is NULL until a simulation has started. */
  warnings shown;
  progress line;
} console;

static void show_warning(console *c, const char *text) {
  for (int64_t i = 0; i < c->shown.count && i < MAX_WARNINGS; i++)
    if (strcmp(c->shown.kept[i].message, text) == 0) return;
  warn_with(&c->shown, error_set, NULL, 0, "%s", text);
  progress_end(&c->line);
  message_print("warning", "%s", text);
}

static void show_warnings(console *c, const warnings *list) {
  for (int64_t i = 0; i < list->count && i < MAX_WARNINGS; i++) show_warning(c, list->kept[i].message);
}

/* Several groups would write over each other's line, so only the first has one. */
static void on_started(void *context, const simulation *s, solver_report report) {
  (void)report;
  console *c = context;
  const model *m = simulation_plan(s)->model;
  c->running = &c->members[m->sharing.event];
  if (!c->is_adjoint) signals_catch_term();
  if (comm_rank(m->problem.ranks) == 0) show_warnings(c, &m->warnings);
  c->line = progress_start(c->line.stream, c->line.in_place, 0);
}

static void on_warning(void *context, const char *text) {
  console *c = context;
  progress_end(&c->line);
  if (c->running != NULL) {
    message_print("warning", "%s: %s", c->running->folder, text);
  } else {
    show_warning(c, text);
  }
}

static void on_progress(void *context, double share_done, double share_simulated, double seconds) {
  console *c = context;
  progress_update(&c->line, share_done, share_simulated, seconds);
}

static void on_member(void *context, const study_member *member, double seconds, const error *failure) {
  console *c = context;
  progress_end(&c->line);
  if (failure != NULL) {
    message_print("warning", "'%s' failed: %s", member->name, failure->message);
  } else {
    message_log(NULL, "finished", "%s, in %s", member->folder, progress_duration(seconds).text);
  }
}

static void describe_study(FILE *stream, const study_options *options, const study_plan *plan) {
  fprintf(stream, "%-10s %" PRId64, options->kind.members != NULL ? options->kind.members : "events", plan->count);
  if (plan->done > 0) fprintf(stream, ", of which %" PRId64 " are finished", plan->done);
  if (options->groups > 1) fprintf(stream, ", on %d groups of ranks", options->groups);
  fprintf(stream, "; about %.3g MB to write\n", 1e-6 * plan->disk_bytes);
  if (plan->of_sample != NULL)
    fprintf(stream, "           all have one mesh, and what follows is for %s alone\n", plan->sample->folder);
}

static status report_check(const study_options *options, const study_plan *plan, check_request request, error *err) {
  const comm *ranks = options->run.ranks;
  if (comm_rank(ranks) == 0) describe_study(stdout, options, plan);
  request.plan = plan->of_sample;
  const bool reports = request.plan != NULL && comm_group_of(ranks, options->groups) == 0;
  return comm_agree(ranks, reports ? check_report(&request, err) : OK, err);
}

static void announce(console *c, const study_options *options, const study_plan *plan) {
  const model *sample = plan->of_sample != NULL ? plan->of_sample->model : NULL;
  const warnings *common = sample != NULL ? &sample->warnings : &plan->basis->model.warnings;
  c->shown = *common;
  c->members = plan->members;
  if (comm_rank(options->run.ranks) != 0) return;
  describe_warnings(common);
  describe_study(stderr, options, plan);
  if (sample != NULL) describe_model(stderr, sample);
}

static status run_study(console *c, const study_options *options, study *s, error *err) {
  const comm *ranks = options->run.ranks;
  const study_plan *plan = study_plan_of(s);
  study_outcome outcome;
  announce(c, options, plan);
  const status st = study_run(s, &outcome, err);
  progress_end(&c->line);
  if (st != OK) return st;
  if (outcome.previous != NULL) message_log(ranks, "earlier", "results were moved to %s", outcome.previous);
  if (outcome.stopped_by != REQUEST_NONE) {
    return fail(err, FAILED, "stopped by %s with %" PRId64 " of %" PRId64 " finished; add --restart to go on",
                signals_name(outcome.stopped_by), plan->done, plan->count);
  }
  const char *const *files = options->kind.files;
  message_log(ranks, "done", "in %s; see %s", progress_duration(clock_seconds() - options->run.began).text,
              files != NULL ? path_in(outcome.folder.text, files[0]).text : outcome.index.text);
  return OK;
}

status console_study(study_options options, check_request request, error *err) {
  console c = {.is_adjoint = options.run.data != NULL, .line = progress_on_stderr(options.run.ranks, 0)};
  options.run.callbacks = (run_callbacks){&c, on_started, NULL, on_warning, on_progress, console_request};
  options.tell = on_member;
  study *s = NULL;
  status st = study_create(&options, &s, err);
  if (st == OK)
    st = options.run.only_checks ? report_check(&options, study_plan_of(s), request, err)
                                 : run_study(&c, &options, s, err);
  study_destroy(s);
  return st;
}
