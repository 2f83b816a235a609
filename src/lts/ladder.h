/* Every clustering of one rate at once, whatever its base step. Private to this module.
 *
 * A cell's *rung* is the logarithm of the largest step that it and its neighbours allow, LADDER_RUNGS to a cluster.
 * Rounding down commutes with the rule that neighbours differ by one cluster at most, so that rule is applied once,
 * to the rungs. Making the base step `shift` rungs shorter then puts a cell in cluster (rung + shift) / LADDER_RUNGS,
 * and sums by rung give the cost of every such choice with no further look at the cells. */
#pragma once

#include "lts/clusters.h"

enum { LADDER_RUNGS = 64, LADDER_HEIGHT = LADDER_RUNGS * LTS_MAX_CLUSTERS };

/* Sums over all ranks' cells of one rung. Costs are in LTS_COST_UNIT. */
typedef struct rung_sums {
  int64_t cells;
  int64_t cost;
  int64_t border_cost; /* A cell's cost for each face with a finer neighbour, if a cluster were to start here. */
} rung_sums;

typedef struct ladder {
  int rate;
  int top;        /* The highest rung with a cell. */
  uint16_t *rung; /* Of each cell and ghost. */
  rung_sums sums[LADDER_HEIGHT];
} ladder;

ladder *ladder_create(local_index cells); /* NULL if out of memory. */

/* Collective. Gives each cell its rung, and sums by rung. The rungs count from the step `dt`, or from the largest
 * rate^k * dt that is at most `smallest`, the smallest limit: the first cluster is never empty. At rate 1 all cells are
 * on rung 0. */
status ladder_place_cells(ladder *l, const lts_cells *cells, int rate, double dt, double smallest, error *err);

void ladder_destroy(ladder *l); /* Accepts NULL. */
