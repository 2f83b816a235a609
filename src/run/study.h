/* A *study* is many runs, its *members*, that share one mesh and its materials (setup/basis.h): by default one for each
 * event of a config with `event: each`. Member FOLDER has the usual results in DIR/events/FOLDER, and DIR/events.csv
 * lists all. Like a simulation, a study prints nothing and leaves signals alone:
 *
 *   study_create, study_run, study_destroy.
 *
 * The ranks split into groups. Each makes the basis for itself, and they take the unfinished members in turn, so a
 * member's results do not depend on the groups. With `run.restart`, finished members stay as they are, and the others
 * go on from their checkpoints or begin again.
 *
 * Another kind of study fills in a study_kind. To sum gradients, say, `adapt` gives each event its `data`, and
 * `conclude` reads each study_member_path in the members' order and writes the sum to study_directory.
 *
 * What returns a status is collective over all ranks, unless it says otherwise. */
#pragma once

#include "run/simulation.h"

typedef struct study study;

enum { MEMBER_MAX_NAME = 223, MEMBER_MAX_FOLDER = 127 };

typedef struct study_member {
  char name[MEMBER_MAX_NAME + 1];     /* The user's text. */
  char folder[MEMBER_MAX_FOLDER + 1]; /* Made from it: a plain name that no other has, even in another case. */
  uint64_t hash;                      /* Of its own input. A restart refuses a finished member that had another. */
  bool is_done;
} study_member;

/* Any member may be NULL. */
typedef struct study_kind {
  void *context;
  const char *members;      /* Names their folder and their index, in place of "events". */
  const char *const *files; /* What `conclude` writes, up to a NULL. */

  /* Collective over a group. In place of model_basis_load and study_add_events. */
  status (*load)(void *context, study *s, model_basis *out, error *err);

  /* Not collective. Changes a member's options before it is checked or run. `config` is a copy that it may change with
   * config_change. What it puts there must last until its next call. */
  status (*adapt)(void *context, const study *s, int64_t member, run_options *options, error *err);

  /* Collective over a group. In place of a simulation. All members are first given to it with `only_checks`, and it
   * then adds to *bytes the disk that they need. It cannot be restarted. */
  status (*run)(void *context, const run_options *options, double *bytes, error *err);

  /* On all ranks, once all members are done: also in a restart that finds them so. */
  status (*conclude)(void *context, const study *s, error *err);
} study_kind;

/* A study borrows all of it. */
typedef struct study_options {
  run_options run; /* Of all ranks, and with the study's folder. Each member's callbacks are called on its group. */
  int groups;      /* From 1 to the number of ranks. 0 is 1. */
  study_kind kind;

  /* NULL, or called with the callbacks' context on a group's first rank, when a member is done or has failed. */
  void (*tell)(void *context, const study_member *member, double seconds, const error *failure);
} study_options;

/* Makes the basis, and checks the folder, what is finished in it, and one member in full. Changes no file. Call
 * study_destroy after a failure too. */
status study_create(const study_options *options, study **out, error *err);

typedef struct study_plan {
  int64_t count, done;
  const study_member *members;
  const model_basis *basis;
  const study_member *sample; /* The one that was checked, */
  const run_plan
      *of_sample;    /* and its plan on this rank's group, until study_run. NULL if the kind has its own `run`. */
  double disk_bytes; /* About, of the unfinished members. */
} study_plan;

const study_plan *study_plan_of(const study *s);

typedef struct study_outcome {
  run_request stopped_by; /* If not REQUEST_NONE, some members are left to do. */
  file_path folder, index;
  const char *previous; /* On rank 0: where earlier results went, or NULL. */
} study_outcome;

/* A member that fails does not stop the others. The study then fails at its end, with that one's message. */
status study_run(study *s, study_outcome *out, error *err);

void study_destroy(study *s); /* Collective. Accepts NULL. */

/* The rest are for a kind, and none is collective. */

const node *study_config(const study *s);
const comm *study_ranks(const study *s);
const comm *study_group(const study *s);
basis_options study_basis_options(const study *s);

/* For `load`. The first adds a member for each event of the basis's catalogue. */
status study_add_events(study *s, error *err);
status study_add_member(study *s, const char *name, uint64_t hash, error *err);

/* The study's folder, for its own files in `conclude`, and that of a member. */
const char *study_directory(const study *s);
file_path study_member_path(const study *s, int64_t member);
