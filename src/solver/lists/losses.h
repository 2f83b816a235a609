/* Attenuation and sponges: the lists and pools of kernels/losses.tg.
 *
 * The kernels apply a whole step's loss before each prediction. That is Strang's splitting, if a run that starts from a
 * field takes half a loss first, and if whoever reads the solution applies the last half. */
#pragma once

#include "solver/domain/domain.h"

typedef struct losses {
  array *memory[2]; /* By material_kind. */
  array *relaxation, *trace_gain, *fading;
  struct lossy_cell *of_cell; /* NULL if no cell loses anything. */
  double share;               /* Of a step: the loss that the kernels apply. Always 1 if no cell loses anything. */
} losses;

/* Free it after a failure too. */
status losses_create(domain *d, losses *out, error *err);

/* Makes the kernels apply the loss of this share of a step. The store must be placed. */
status losses_set_share(losses *l, const domain *d, double share, error *err);

/* Bring the host's memory variables up to date, or the device's. The records of compensated cells come along. */
status losses_fetch(const losses *l, const domain *d, error *err);
status losses_send(const losses *l, const domain *d, error *err);

/* The host's copy of one mechanism's memory, as [VX][rows]. A cell without a Q reads as zeros, and takes nothing. */
void losses_read_memory(const losses *l, const domain *d, local_index cell, int mechanism, double *stress);
void losses_write_memory(const losses *l, const domain *d, local_index cell, int mechanism, const double *stress);

/* The share of a step's loss that the corrected solution lacks at a tick. */
static inline double losses_share_owed(int64_t tick) { return tick > 0 ? 0.5 : 0; }

/* The `loss_power` of kernels/readings.tg, for the corrected solution at a tick and a share of a step after it. */
static inline double losses_power(const losses *l, int64_t tick, double elapsed) {
  return (losses_share_owed(tick) + elapsed) / l->share;
}

/* Applies the loss of a share of the cell's step to coefficients from domain_read_cell. */
void losses_apply(const losses *l, const domain *d, local_index cell, double share, double *q);

/* The sum of `weights`, which is shaped like the pool `trace_gain`, times what a cell would have in that pool if it
 * were of this material. */
double losses_weigh(const losses *l, const domain *d, local_index cell, const material *m, const array *weights);

void losses_free(losses *l); /* Accepts a zeroed value. */
