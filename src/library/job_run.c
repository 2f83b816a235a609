/* Checks a job or takes it to its end, and tells the listener what happens. */
#include "library/job.h"

#include "base/clock.h"
#include "base/wording.h"
#include "folder/folder.h"
#include "library/describe.h"
#include "run/event_sum.h"
#include "run/pause.h"
#include "run/reciprocity.h"

#include <stdatomic.h>

static bool is_adjoint(const seissolc_job *job) {
  return job->given[OPTION_DATA] != NULL || job->given[OPTION_ADJOINT_SOURCES] != NULL;
}

static void on_started(void *context, const simulation *s, solver_report report) {
  seissolc_job *job = context;
  const run_plan *plan = simulation_plan(s);
  const model *m = plan->model;
  describe_figures(&job->voice, m);
  voice_tell(&job->voice, SEISSOLC_STARTED, "");
  describe_start(&job->voice, m, report);
  if (comm_rank(job->ranks) == 0) describe_adjoint(job->voice.log, plan);
}

static void on_log(void *context, const char *label, const char *text) {
  const seissolc_job *job = context;
  voice_log(&job->voice, comm_rank(job->ranks), label, "%s", text);
}

void job_tell_meshing(void *job, const char *text) { on_log(job, "meshing", text); }

static void on_warning(void *context, const char *text) {
  const seissolc_job *job = context;
  voice_tell(&job->voice, SEISSOLC_WARNING, text);
}

void job_tell_progress(seissolc_job *job, double share_done, double share_simulated, double seconds) {
  voice_note(&job->voice, "share_done", share_done);
  voice_note(&job->voice, "share_simulated", share_simulated);
  voice_note(&job->voice, "stepping_seconds", seconds);
  voice_tell(&job->voice, SEISSOLC_PROGRESS, "");
}

static void on_progress(void *job, double share_done, double share_simulated, double seconds) {
  job_tell_progress(job, share_done, share_simulated, seconds);
}

run_request job_take_request(seissolc_job *job) {
  run_request strongest = REQUEST_NONE;
  for (int wish = SEISSOLC_CHECKPOINT; wish <= SEISSOLC_STOP; wish++) {
    const char *by = atomic_exchange(&job->wishes[wish], NULL);
    if (by == NULL) continue;
    job->heeded[wish] = by;
    strongest = wish == SEISSOLC_STOP ? REQUEST_STOP : REQUEST_CHECKPOINT;
  }
  return strongest;
}

static run_request on_request(void *job) { return job_take_request(job); }

run_callbacks job_callbacks(seissolc_job *job) {
  return (run_callbacks){job, on_started, on_log, on_warning, on_progress, on_request, job_tell_meshing};
}

const char *job_stop(seissolc_job *job, run_request request, error *by) {
  const char *own = job->heeded[request == REQUEST_STOP];
  job->has_stopped = true;
  error_set(by, NULL, 0, "%s", own != NULL ? own : "the caller");
  comm_agree(job->ranks, own != NULL ? FAILED : OK, by); /* Spreads the name as it would a failure's message. */
  return by->message;
}

void job_end_run(seissolc_job *job) {
  job_forget_locator(job);
  simulation_destroy(job->run);
  job->run = NULL;
  job->heeded[SEISSOLC_CHECKPOINT] = job->heeded[SEISSOLC_STOP] = NULL;
}

static status tell_outcome(seissolc_job *job, const run_outcome *outcome, error *err) {
  const int rank = comm_rank(job->ranks);
  const char *folder = outcome->folder.text;
  job->folder = outcome->folder;
  if (outcome->stopped_by != REQUEST_NONE) {
    const char *by = job_stop(job, outcome->stopped_by, err);
    if (is_adjoint(job)) return fail(err, FAILED, "stopped by %s; an adjoint run must begin again", by);
    return fail(err, FAILED, "stopped by %s at t = %.6g s, after writing %s; add --restart to go on", by,
                outcome->stopped_at, path_in(folder, OUTPUT_CHECKPOINT).text);
  }
  if (outcome->was_finished) {
    voice_log(&job->voice, rank, "done", "already: an earlier run has reached end_time; the results are in %s", folder);
  } else {
    voice_log(&job->voice, rank, "done", "in %s; the results are in %s", duration_of(clock_seconds() - job->began).text,
              folder);
  }
  if (outcome->has_report) voice_log(&job->voice, rank, "report", "%s/" OUTPUT_REPORT, folder);
  return OK;
}

static bool is_one_run(const seissolc_job *job) { return !job_is_study(job) && job->given[OPTION_GREENS] == NULL; }

static status take_others(seissolc_job *job, run_options options, error *err) {
  if (job->given[OPTION_GREENS] != NULL) return job_from_greens(job, options, err);
  const int groups = job_count(job, OPTION_GROUPS);
  event_sum sum = {0};
  study_kind kind = {0};
  if (is_adjoint(job)) kind = event_sum_kind(&sum);
  if (job->given[OPTION_MAKE_GREENS] != NULL) kind = greens_study();
  return job_study(job, (study_options){.run = options, .groups = groups > 0 ? groups : 1, .kind = kind}, err);
}

static status start(seissolc_job *job, run_options options, error *err) {
  options.callbacks = job_callbacks(job);
  TRY(simulation_create(&options, &job->run, err));
  return simulation_start(job->run, err);
}

static status run(seissolc_job *job, error *err) {
  if (job->run == NULL) {
    run_options options;
    TRY(job_prepare(job, false, &options, err));
    if (!is_one_run(job)) return take_others(job, options, err);
    TRY(start(job, options, err));
  }
  run_outcome outcome;
  while (!simulation_is_over(job->run)) TRY(simulation_step(job->run, err));
  TRY(simulation_finish(job->run, &outcome, err));
  return tell_outcome(job, &outcome, err);
}

seissolc_status seissolc_run(seissolc_job *job) {
  error err;
  job_enter(job);
  const status st = run(job, &err);
  job_end_run(job);
  return job_leave(job, st, &err);
}

static status advance(seissolc_job *job, double time, error *err) {
  if (job->run == NULL) {
    run_options options;
    TRY(job_prepare(job, false, &options, err));
    if (!is_one_run(job) || is_adjoint(job))
      return fail(err, BAD_INPUT, "only a forward run of one event can pause; run this job in one call");
    TRY(start(job, options, err));
  }
  run_pause pause;
  TRY(simulation_pause_at(job->run, time, &pause, err));
  if (pause.is_stopped) return run(job, err);
  voice_note(&job->voice, "time", pause.time);
  voice_note(&job->voice, "is_over", simulation_is_over(job->run));
  return OK;
}

seissolc_status seissolc_advance(seissolc_job *job, double time) {
  error err;
  job_enter(job);
  const status st = advance(job, time, &err);
  if (st != OK) job_end_run(job);
  return job_leave(job, st, &err);
}

static status check(seissolc_job *job, error *err) {
  if (job->run != NULL) return fail(err, BAD_INPUT, "a run is under way; check a job before it starts");
  run_options options;
  TRY(job_prepare(job, true, &options, err));
  if (!is_one_run(job)) return take_others(job, options, err);
  options.callbacks = (run_callbacks){.context = job, .meshing = job_tell_meshing};
  simulation *planned = NULL;
  status st = simulation_create(&options, &planned, err);
  if (st == OK) st = check_report(job_check_request(job, simulation_plan(planned)), err);
  simulation_destroy(planned);
  return st;
}

seissolc_status seissolc_check(seissolc_job *job) {
  error err;
  job_enter(job);
  return job_leave(job, check(job, &err), &err);
}
