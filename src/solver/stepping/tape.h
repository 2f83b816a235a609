/* What the kernel `record` leaves for `reverse`, for every step within some ticks in a row. Each cluster has a ring of
 * steps, so that the place of a step follows from its tick alone. */
#pragma once

#include "lts/reversal.h"
#include "solver/domain/domain.h"

typedef struct tape {
  int64_t ticks;
  int64_t first_block[MAX_SETS][ZONES][LTS_MAX_CLUSTERS]; /* Of each ring. */
} tape;

/* Of one step of this rank's cells of a cluster. */
double tape_step_bytes(const domain *d, int cluster);

/* Adds the arrays to the store. */
status tape_create(domain *d, int64_t ticks, tape *out, error *err);

/* How many blocks the step that begins at a tick lies on from where the layout has its cells. Never negative. */
int64_t tape_shift(const tape *t, const domain *d, const element_set *set, zone z, int cluster, int64_t tick);
