/* Checks a study or takes it to its end, and tells the listener what happens. */
#include "library/job.h"

#include "base/clock.h"
#include "base/wording.h"
#include "comm/groups.h"
#include "library/describe.h"

#include <inttypes.h>
#include <string.h>

typedef struct narrator {
  seissolc_job *job;
  const study_member *members, *running; /* The second is NULL until a simulation has started. */
  warnings shown;
} narrator;

static void show_warning(narrator *c, const char *text) {
  for (int64_t i = 0; i < c->shown.count && i < MAX_WARNINGS; i++)
    if (strcmp(c->shown.kept[i].message, text) == 0) return;
  warn_with(&c->shown, error_set, NULL, 0, "%s", text);
  voice_tell(&c->job->voice, SEISSOLC_WARNING, text);
}

static void show_warnings(narrator *c, const warnings *list) {
  for (int64_t i = 0; i < list->count && i < MAX_WARNINGS; i++) show_warning(c, list->kept[i].message);
}

static void on_started(void *context, const simulation *s, solver_report report) {
  (void)report;
  narrator *c = context;
  const model *m = simulation_plan(s)->model;
  c->running = &c->members[m->sharing.event];
  voice_tell(&c->job->voice, SEISSOLC_STARTED, "");
  if (comm_rank(m->problem.ranks) == 0) show_warnings(c, &m->warnings);
}

static void on_warning(void *context, const char *text) {
  narrator *c = context;
  if (c->running != NULL) {
    voice_warn(&c->job->voice, "%s: %s", c->running->folder, text);
  } else {
    show_warning(c, text);
  }
}

static void on_progress(void *context, double share_done, double share_simulated, double seconds) {
  narrator *c = context;
  job_tell_progress(c->job, share_done, share_simulated, seconds);
}

static run_request on_request(void *context) {
  narrator *c = context;
  return job_take_request(c->job);
}

static void on_meshing(void *context, const char *text) {
  narrator *c = context;
  job_tell_meshing(c->job, text);
}

static void on_member(void *context, const study_member *member, double seconds, const error *failure) {
  narrator *c = context;
  if (failure != NULL) {
    voice_warn(&c->job->voice, "'%s' failed: %s", member->name, failure->message);
  } else {
    voice_log(&c->job->voice, 0, "finished", "%s, in %s", member->folder, duration_of(seconds).text);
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

static status report_check(seissolc_job *job, const study_options *options, const study_plan *plan, error *err) {
  const comm *ranks = options->run.ranks;
  if (comm_rank(ranks) == 0) describe_study(job->voice.report, options, plan);
  const check_request request = job_check_request(job, plan->of_sample);
  const bool reports = request.plan != NULL && comm_group_of(ranks, options->groups) == 0;
  return comm_agree(ranks, reports ? check_report(request, err) : OK, err);
}

static void announce(narrator *c, const study_options *options, const study_plan *plan) {
  const model *sample = plan->of_sample != NULL ? plan->of_sample->model : NULL;
  const warnings *common = sample != NULL ? &sample->warnings : &plan->basis->model.warnings;
  c->shown = *common;
  c->members = plan->members;
  if (comm_rank(options->run.ranks) != 0) return;
  voice_warn_of_all(&c->job->voice, common);
  describe_study(c->job->voice.log, options, plan);
  if (sample != NULL) describe_model(c->job->voice.log, sample);
}

static status run_study(narrator *c, const study_options *options, study *s, error *err) {
  const comm *ranks = options->run.ranks;
  const study_plan *plan = study_plan_of(s);
  study_outcome outcome;
  announce(c, options, plan);
  TRY(study_run(s, &outcome, err));
  c->job->folder = outcome.folder;
  if (outcome.previous != NULL)
    voice_log(&c->job->voice, comm_rank(ranks), "earlier", "results were moved to %s", outcome.previous);
  if (outcome.stopped_by != REQUEST_NONE) {
    return fail(err, FAILED, "stopped by %s with %" PRId64 " of %" PRId64 " finished; add --restart to go on",
                job_stop(c->job, outcome.stopped_by, err), plan->done, plan->count);
  }
  const char *const *files = options->kind.files;
  voice_log(&c->job->voice, comm_rank(ranks), "done", "in %s; see %s",
            duration_of(clock_seconds() - options->run.began).text,
            files != NULL ? path_in(outcome.folder.text, files[0]).text : outcome.index.text);
  return OK;
}

status job_study(seissolc_job *job, study_options options, error *err) {
  narrator c = {.job = job};
  options.run.callbacks = (run_callbacks){&c, on_started, NULL, on_warning, on_progress, on_request, on_meshing};
  options.tell = on_member;
  study *s = NULL;
  status st = study_create(&options, &s, err);
  if (st == OK) voice_note(&job->voice, "runs", (double)(study_plan_of(s)->count - study_plan_of(s)->done));
  if (st == OK)
    st = options.run.only_checks ? report_check(job, &options, study_plan_of(s), err) : run_study(&c, &options, s, err);
  study_destroy(s);
  return st;
}
