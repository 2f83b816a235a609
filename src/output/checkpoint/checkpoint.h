/* checkpoint.h5: all that a run needs to go on from a sync tick, on any ranks and back end. What returns a status is
 * collective, and a checkpoint that cannot be used is BAD_INPUT. */
#pragma once

#include "base/index.h"
#include "checkpoint/fingerprint.h"
#include "provenance/summary.h"

/* What `end_time: auto` has seen of the motion so far. */
typedef struct ending_history {
  double strongest;    /* The greatest strength: see motion/motion.h. */
  int64_t quiet_since; /* The tick from which every look has found it weak, or 0. */
  int64_t has_died_down;
} ending_history;

typedef struct checkpoint_header {
  int64_t tick, energy_rows;
  run_history history;
  ending_history ending;
  /* The rest is filled in by checkpoint_write. */
  int64_t version, cells, order, precision, rate, clusters;
  int64_t defaults_version, sources_on_time; /* Since version 2. */
  double dt;
  double allowance; /* As solver_save gives it. */
  fingerprint model;
} checkpoint_header;

/* What a checkpoint is of. */
typedef struct checkpoint_subject {
  const char *path;
  const model *model;
  fingerprint fingerprint;
} checkpoint_subject;

/* Not collective. About the size of the file. */
double checkpoint_bytes(const model *m);

/* Replaces any earlier checkpoint once the new one is whole and on the disk. Fails if the solution is not finite. */
status checkpoint_write(const checkpoint_subject *of, solver *s, checkpoint_header header, error *err);

status checkpoint_read_header(const comm *ranks, const char *path, checkpoint_header *out, error *err);

/* Not collective. Refuses a checkpoint that differs in its cells, order, precision or any part before `end`, and names
 * the difference. The clusters may differ. */
status checkpoint_compare(const checkpoint_subject *of, const checkpoint_header *h, model_part end, error *err);

/* Gives each rank the clusters of a run of the cells. Release *out with free(), after a failure too. */
status checkpoint_read_clusters(const checkpoint_subject *of, const checkpoint_header *h, uint8_t **out, int64_t *count,
                                error *err);

/* Checks it in full, and sets a new solver going from it. */
status checkpoint_load(const checkpoint_subject *of, solver *s, checkpoint_header *out, error *err);
