/* What the files that implement seissolc.h share. What returns a status is collective. */
#pragma once

#include "library/check.h"
#include "library/voice.h"
#include "run/study.h"

/* The command's options, in the order of job_options.c's table. */
typedef enum job_option {
  OPTION_OUTPUT,
  OPTION_RESTART,
  OPTION_DATA,
  OPTION_ADJOINT_SOURCES,
  OPTION_RANKS,
  OPTION_GPUS,
  OPTION_GROUPS,
  OPTION_GREENS,
  OPTION_MAKE_GREENS,
  JOB_OPTIONS
} job_option;

struct seissolc_job {
  char *path; /* Of the config, or NULL. */
  char *given[JOB_OPTIONS];
  char **assignments;
  int64_t assignment_count, assignment_capacity;

  const comm *ranks;
  comm *own_ranks; /* NULL if they are borrowed. */
  int threads;
  error advice; /* On the ranks' cores. It is empty once it is given. */

  tree config; /* It has no root until it is read. */
  file_path folder;
  double began; /* By clock_seconds. */

  caller_settings caller;
  voice voice;
  _Atomic(const char *) wishes[2]; /* Who has asked for each seissolc_wish, or NULL. */
  const char *heeded[2];           /* The same for those that the run has been given. */
  bool has_stopped;

  simulation *run;  /* That seissolc_advance has paused, or NULL. */
  locator *locator; /* Of its cells, once a point has been asked for. */
  bool *is_solid;   /* Likewise. */
};

/* job.c. Every public call that works starts with the first, and returns the second. */
void job_enter(seissolc_job *job);
seissolc_status job_leave(seissolc_job *job, status st, const error *err);

/* Gives the job a copy of a communicator, or one rank for NULL, and its share of the cores. */
status job_settle_ranks(seissolc_job *job, const int *communicator, error *err);

/* job_options.c. A count that is not given is 0. */
int job_count(const seissolc_job *job, job_option option);

/* Reads the config, and refuses options that do not go together. */
status job_prepare(seissolc_job *job, bool only_checks, run_options *out, error *err);
check_request job_check_request(seissolc_job *job, const run_plan *plan);

/* Whether it has several runs. */
bool job_is_study(const seissolc_job *job);

/* job_run.c: the callbacks of a single run, and what those of studies share. */
run_callbacks job_callbacks(seissolc_job *job);
void job_tell_meshing(void *job, const char *text);
void job_tell_progress(seissolc_job *job, double share_done, double share_simulated, double seconds);
run_request job_take_request(seissolc_job *job);
const char *job_stop(seissolc_job *job, run_request request, error *by); /* Collective. Returns who asked, in `by`. */
void job_end_run(seissolc_job *job);

void job_forget_locator(seissolc_job *job); /* job_values.c */

/* job_study.c: checks a study, or takes it to its end. */
status job_study(seissolc_job *job, study_options options, error *err);

status job_from_greens(seissolc_job *job, run_options options, error *err); /* job_greens.c */
