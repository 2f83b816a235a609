/* A job's life, its ranks, and what it can be asked at any time. */
#include "library/job.h"

#include "comm/cores.h"
#include "comm/groups.h"
#include "comm/world.h"
#include "library/program.h"
#include "setup/event_catalogue.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

void job_enter(seissolc_job *job) {
  job->caller = caller_enter(job->threads);
  job->has_stopped = false;
}

seissolc_status job_leave(seissolc_job *job, status st, const error *err) {
  caller_restore(job->caller);
  const seissolc_status answer = caller_answer(st, err);
  return st != OK && job->has_stopped ? SEISSOLC_STOPPED : answer;
}

seissolc_job *seissolc_create(const char *config) {
  seissolc_job *job = calloc(1, sizeof *job);
  if (job == NULL) return NULL;
  job->threads = INT_MAX;
  job->voice.caller = &job->caller;
  if (config != NULL) job->path = strdup(config);
  if (voice_open(&job->voice) && (config == NULL || job->path != NULL)) return job;
  seissolc_destroy(job);
  return NULL;
}

void seissolc_destroy(seissolc_job *job) {
  if (job == NULL) return;
  job_enter(job);
  job_end_run(job);
  voice_close(&job->voice);
  caller_restore(job->caller);
  tree_free(&job->config);
  comm_leave(job->own_ranks);
  for (int i = 0; i < JOB_OPTIONS; i++) free(job->given[i]);
  for (int64_t i = 0; i < job->assignment_count; i++) free(job->assignments[i]);
  free(job->assignments);
  free(job->path);
  free(job);
}

void job_borrow_ranks(seissolc_job *job, const comm *ranks) { job->ranks = ranks; }

status job_settle_ranks(seissolc_job *job, const int *communicator, error *err) {
  comm *ranks = NULL;
  const int allowed = omp_get_max_threads();
  status st = communicator != NULL ? comm_adopt(*communicator, &ranks, err) : comm_split(NULL, 1, &ranks, err);
  if (st == OK) st = cores_claim(ranks, &job->advice, err);
  if (st != OK) {
    comm_leave(ranks);
    return st;
  }
  job->ranks = job->own_ranks = ranks;
  job->threads = omp_get_max_threads();
  if (allowed < job->threads) omp_set_num_threads(allowed);
  return OK;
}

seissolc_status seissolc_use_ranks(seissolc_job *job, int communicator) {
  error err;
  job_enter(job);
  if (job->ranks == NULL) return job_leave(job, job_settle_ranks(job, &communicator, &err), &err);
  return job_leave(job, fail(&err, BAD_INPUT, "the job has its ranks; give them once, before it is read"), &err);
}

void seissolc_listen(seissolc_job *job, seissolc_listener *listener, void *context) {
  job->voice.listener = listener;
  job->voice.context = context;
}

void seissolc_request(seissolc_job *job, seissolc_wish wish, const char *by) {
  atomic_store(&job->wishes[wish == SEISSOLC_STOP], by != NULL ? by : "the caller");
}

const char *seissolc_key(const seissolc_job *job, const char *path) {
  const node *value = job->config.root != NULL ? tree_find(&job->config, path) : NULL;
  return value != NULL && value->kind == NODE_SCALAR ? value->text : NULL;
}

const char *seissolc_folder(const seissolc_job *job) { return job->folder.text; }

double seissolc_number(const seissolc_job *job, const char *name) {
  if (strcmp(name, "is_catalogue") == 0 && job->config.root != NULL) return config_each_event(job->config.root) != NULL;
  return voice_figure(&job->voice, name);
}
