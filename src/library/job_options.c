/* A job's options and its config: taking them, reading them, and refusing those that do not go together. */
#include "library/job.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/wording.h"
#include "config/config.h"
#include "library/program.h"
#include "run/parts.h"
#include "setup/event_catalogue.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
  const char *name;
  enum { TAKES_TEXT, TAKES_NOTHING, TAKES_COUNT } takes;
} options[JOB_OPTIONS] = {
    [OPTION_OUTPUT] = {"output", TAKES_TEXT},
    [OPTION_RESTART] = {"restart", TAKES_NOTHING},
    [OPTION_DATA] = {"data", TAKES_TEXT},
    [OPTION_ADJOINT_SOURCES] = {"adjoint-sources", TAKES_TEXT},
    [OPTION_RANKS] = {"ranks", TAKES_COUNT},
    [OPTION_GPUS] = {"gpus", TAKES_COUNT},
    [OPTION_GROUPS] = {"groups", TAKES_COUNT},
    [OPTION_GREENS] = {"greens", TAKES_TEXT},
    [OPTION_MAKE_GREENS] = {"make-greens", TAKES_NOTHING},
};

int job_count(const seissolc_job *job, job_option option) {
  return job->given[option] != NULL ? (int)strtod(job->given[option], NULL) : 0;
}

static status add_assignment(seissolc_job *job, const char *assignment, error *err) {
  char **list = alloc_grow(job->assignments, &job->assignment_capacity, job->assignment_count + 1, sizeof *list);
  if (list == NULL) return fail_memory(err);
  job->assignments = list;
  list[job->assignment_count] = strdup(assignment);
  if (list[job->assignment_count] == NULL) return fail_memory(err);
  job->assignment_count++;
  return OK;
}

static status take_option(seissolc_job *job, const char *name, const char *value, error *err) {
  if (job->run != NULL) return fail(err, BAD_INPUT, "a run is under way; give --%.60s before it starts", name);
  const bool is_assignment = strcmp(name, "set") == 0;
  int i = 0;
  while (i < JOB_OPTIONS && strcmp(options[i].name, name) != 0) i++;
  if (i == JOB_OPTIONS && !is_assignment)
    return fail(err, BAD_INPUT, "unknown option '%.60s'; give one of seissolc --help, without its dashes", name);
  const bool takes_value = is_assignment || options[i].takes != TAKES_NOTHING;
  if (takes_value != (value != NULL))
    return fail(err, BAD_INPUT, "--%s %s value", name, takes_value ? "needs a" : "takes no");
  tree_free(&job->config);
  if (is_assignment) return add_assignment(job, value, err);
  if (options[i].takes == TAKES_COUNT) {
    char flag[32];
    snprintf(flag, sizeof flag, "--%s", options[i].name);
    TRY(count_read(flag, value, 1, CHECK_MAX_PARTS, &(int64_t){0}, err));
  }
  free(job->given[i]);
  job->given[i] = strdup(takes_value ? value : "");
  return job->given[i] != NULL ? OK : fail_memory(err);
}

seissolc_status seissolc_option(seissolc_job *job, const char *name, const char *value) {
  error err;
  job_enter(job);
  return job_leave(job, take_option(job, name, value, &err), &err);
}

static status read_config(const seissolc_job *job, tree *out, error *err) {
  return config_read(job->path, (const char *const *)job->assignments, (int)job->assignment_count, out, err);
}

void job_take_card(const seissolc_job *job) {
  tree config = {0};
  error ignored;
  struct stat file;
  const bool can_read_twice = stat(job->path, &file) == 0 && S_ISREG(file.st_mode);
  if (job->given[OPTION_GREENS] == NULL && can_read_twice && read_config(job, &config, &ignored) == OK)
    solver_take_card((int)config_number(config.root, "order"), (precision)node_find(config.root, "precision")->choice,
                     node_find(config.root, "backend")->text);
  tree_free(&config);
}

/* Each rank reads the config for itself, and a node may have a stale copy. */
static status check_same_input(const seissolc_job *job, uint64_t hash, error *err) {
  for (int i = 0; i < JOB_OPTIONS; i++) hash = hash_text(hash + (job->given[i] != NULL), job->given[i]);
  if (comm_same(job->ranks, node_hash(hash, job->config.root))) return OK;
  return fail_at(
      err, BAD_INPUT, job->path, 0,
      "the ranks read different configs or options; give all the same, and do not edit the file while a job starts");
}

static status name_folder(seissolc_job *job, error *err) {
  char *name = NULL;
  TRY(run_name_folder(&(run_options){.config = &job->config, .directory = job->given[OPTION_OUTPUT]}, &name, err));
  snprintf(job->folder.text, sizeof job->folder.text, "%s", name);
  free(name);
  return OK;
}

static status read_once(seissolc_job *job, error *err) {
  if (job->ranks == NULL) TRY(job_settle_ranks(job, NULL, err));
  if (job->config.root != NULL) return OK;
  status st = read_config(job, &job->config, err);
  if (st == OK) st = name_folder(job, err);
  st = comm_agree(job->ranks, st, err);
  if (st == OK) st = check_same_input(job, HASH_START, err);
  if (st != OK) tree_free(&job->config);
  return st;
}

seissolc_status seissolc_read(seissolc_job *job) {
  error err;
  job_enter(job);
  return job_leave(job, read_once(job, &err), &err);
}

static status check_planned_parts(const seissolc_job *job, bool only_checks, error *err) {
  const int ranks = job_count(job, OPTION_RANKS), gpus = job_count(job, OPTION_GPUS);
  if (ranks + gpus == 0) return OK;
  if (!only_checks) return fail(err, BAD_INPUT, "--ranks and --gpus go with --check; start a run's ranks with mpirun");
  if (ranks > 0 && gpus > 0) return fail(err, BAD_INPUT, "give --ranks or --gpus; a GPU has one rank");
  if (comm_size(job->ranks) == 1 || ranks + gpus == comm_size(job->ranks)) return OK;
  return fail(err, BAD_INPUT, "to plan for another number of ranks or GPUs, run the check without mpirun");
}

bool job_is_study(const seissolc_job *job) {
  return config_each_event(job->config.root) != NULL || job->given[OPTION_MAKE_GREENS] != NULL;
}

static status check_options(const seissolc_job *job, bool only_checks, error *err) {
  const bool has_data = job->given[OPTION_DATA] != NULL, has_sources = job->given[OPTION_ADJOINT_SOURCES] != NULL;
  const bool is_study = job_is_study(job), makes_greens = job->given[OPTION_MAKE_GREENS] != NULL;
  if (makes_greens && (has_data || has_sources)) return fail(err, BAD_INPUT, DATA_GO_WITH_ADJOINT);
  if (job->given[OPTION_GREENS] != NULL) {
    if (has_data || has_sources || makes_greens)
      return fail(err, BAD_INPUT, "--greens goes with `seissolc CONFIG` alone");
    if (job->given[OPTION_RESTART] || job->given[OPTION_GROUPS] || job->given[OPTION_RANKS] || job->given[OPTION_GPUS])
      return fail(err, BAD_INPUT,
                  "with --greens nothing is stepped; leave out --restart, --groups, --ranks and --gpus");
  }
  if ((has_data || has_sources) && job->given[OPTION_RESTART] != NULL && !is_study)
    return fail(err, BAD_INPUT, "an adjoint run writes no checkpoints; leave out --restart");
  if (has_data && has_sources) return fail(err, BAD_INPUT, EITHER_DATA_OR_SOURCES);
  if (job->given[OPTION_GROUPS] != NULL && !is_study)
    return fail(err, BAD_INPUT, "--groups is for a file of sources with 'event: each'; leave it out");
  return check_planned_parts(job, only_checks, err);
}

status job_prepare(seissolc_job *job, bool only_checks, run_options *out, error *err) {
  char *const *given = job->given;
  job->began = clock_seconds();
  job->voice.figure_count = 0;
  TRY(read_once(job, err));
  TRY(check_same_input(job, HASH_START + only_checks, err));
  TRY(check_options(job, only_checks, err));
  if (job->advice.message[0] != '\0' && comm_rank(job->ranks) == 0) voice_warn(&job->voice, "%s", job->advice.message);
  job->advice.message[0] = '\0';
  *out = (run_options){.ranks = job->ranks,
                       .began = job->began,
                       .config = &job->config,
                       .directory = given[OPTION_OUTPUT],
                       .restart = given[OPTION_RESTART] != NULL,
                       .data = given[OPTION_DATA] != NULL ? given[OPTION_DATA] : given[OPTION_ADJOINT_SOURCES],
                       .data_are_sources = given[OPTION_ADJOINT_SOURCES] != NULL,
                       .only_checks = only_checks,
                       .planned_parts = job_count(job, OPTION_RANKS) + job_count(job, OPTION_GPUS),
                       .plans_for_gpus = given[OPTION_GPUS] != NULL};
  return OK;
}

check_request job_check_request(seissolc_job *job, const run_plan *plan) {
  return (check_request){plan, job_count(job, OPTION_RANKS), job_count(job, OPTION_GPUS), &job->voice};
}

int job_timeout(const seissolc_job *job) { return (int)config_number(node_find(job->config.root, "comm"), "timeout"); }
