/* Which clusters are due at each tick, and which slot of a face each of its two cells uses then.
 *
 * A face owns a ring of slots: 2 between equal clusters, and rate + 1 otherwise. When a cell is due, it reads what
 * its neighbour sent for the step that just ended, and overwrites the same slots with what it sends for the next step.
 * At its step n the finer cell uses slot n of the ring, and the coarser cell uses all the others, starting after
 * that one, for the successive parts of its step. Equal cells do the same with a rate of 1. So no slot is touched
 * by two cells in one tick, and all cells due at a tick are independent. */
#pragma once

#include "lts/clusters.h"

/* What a cell is to its neighbour. Of two cells in one cluster, one is FIRST and the other SECOND. */
typedef enum lts_role { LTS_FIRST, LTS_SECOND, LTS_FINER, LTS_COARSER } lts_role;

/* The clusters below this number are due at the tick. All are due at a *sync tick*, such as 0. */
int lts_due(const lts_clusters *c, int64_t tick);

/* The first sync tick at or after a time. */
int64_t lts_sync_tick(const lts_clusters *c, double time);

/* Cell updates in the ticks before `end`, were all cells to start at 0. */
int64_t lts_updates(const lts_clusters *c, int64_t end);

int lts_ring_size(lts_role role, int rate);

/* How many slots a cell uses at once: `rate` for LTS_COARSER, else 1. */
int lts_parts(lts_role role, int rate);

/* The position in the ring of one of those slots, when the cell begins its own step number `step`. */
int lts_ring_slot(lts_role role, int rate, int64_t step, int part);

/* Every ring position repeats after this many of a cell's steps. */
int lts_phases(int rate);
