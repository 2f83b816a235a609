/* What the kernels `record` and `record_last` leave for `reverse`, for the steps of one segment (see lts/reversal.h).
 * The place of a step follows from its tick alone. Those before the segment's last tick lie cluster by cluster. Those
 * at that tick follow in the cells' own order, but for the jumps, which then take the place of what the faces keep. */
#pragma once

#include "lts/reversal.h"
#include "solver/domain/domain.h"

typedef struct tape {
  const domain *domain;
  int64_t ticks;
  int64_t first_block[MAX_SETS][ZONES][LTS_MAX_CLUSTERS];
  int64_t last_tick_block[MAX_SETS];
  int jumps[MAX_SETS]; /* Their position among the arguments of `reverse`. */
  const array *kept[MAX_SETS];
} tape;

/* Adds this rank's to `tape` and `last_tick`. */
void tape_find_sizes(const domain *d, reversal_sizes *sizes);

/* For segments of that many ticks. Adds the arrays to the store. */
status tape_create(domain *d, int64_t ticks, tape *out, error *err);

/* The step of a cluster's cells in a zone that begins at a tick. */
typedef struct tape_step {
  zone zone;
  int cluster;
  int64_t tick;
} tape_step;

/* Moves the tapes in a table of a kernel's arguments to a step. */
void tape_place(const tape *t, const element_set *set, const tg_kernel *k, tape_step step, void **table);
