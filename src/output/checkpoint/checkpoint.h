/* checkpoint.h5: all that a run needs to go on from a sync tick, on any ranks and back end. What returns a status is
 * collective, and a checkpoint that cannot be used is BAD_INPUT. */
#pragma once

#include "base/index.h"
#include "checkpoint/fingerprint.h"
#include "solver/solver.h"

typedef struct checkpoint_header {
  int64_t version, tick, cells, order, precision, rate, clusters;
  int64_t defaults_version, sources_on_time; /* Since version 2. */
  double dt;
  double norm_bound; /* As solver_save gives it. */
  signature of_clusters;
} checkpoint_header;

enum { MAX_CARRIED_NUMBERS = 64 };

typedef struct carried_number {
  char name[48];
  bool is_integer;
  void *value;
} carried_number;

/* What a checkpoint is of. */
typedef struct checkpoint_subject {
  const char *path;
  const model *model;
  fingerprint fingerprint;
  int number_count;
  carried_number numbers[MAX_CARRIED_NUMBERS];
} checkpoint_subject;

/* Not collective. Borrows a variable, of which checkpoints then store rank 0's value under this name. Loading one that
 * lacks the name leaves the variable as it is. */
void checkpoint_carry_integer(checkpoint_subject *of, const char *name, int64_t *value);
void checkpoint_carry_real(checkpoint_subject *of, const char *name, double *value);

/* Not collective. About the size of the file. */
double checkpoint_bytes(const model *m);

/* Replaces any earlier checkpoint once the new one is whole and on the disk. Fails if the solution is not finite. */
status checkpoint_write(const checkpoint_subject *of, solver *s, error *err);

status checkpoint_read_header(const comm *ranks, const char *path, checkpoint_header *out, error *err);

/* Refuses a checkpoint that differs in its cells, order, precision or any part of the fingerprint, and names the
 * difference. The clusters may differ. */
status checkpoint_compare(const checkpoint_subject *of, error *err);

/* Gives each rank the steps of a run of the cells. Release *out with free(), after a failure too. */
status checkpoint_read_steps(const checkpoint_subject *of, const checkpoint_header *h, cell_steps **out, int64_t *count,
                             error *err);

/* Checks it in full, and sets a new solver going from it. */
status checkpoint_load(const checkpoint_subject *of, solver *s, checkpoint_header *out, error *err);
