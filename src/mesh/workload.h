/* What the partitioning weighs: the work of cells, and the traffic through faces. Private to seissolc_partition. */
#pragma once

#include "base/numbers.h"
#include "mesh/partition.h"

#include <math.h>

/* Starts are told apart by the part of the run in which they lie. The last bin has those after its end. */
enum { RUN_PARTS = 16, START_BINS = RUN_PARTS + 1 };

static inline int start_bin(const lts_cells *cells, const lts_clusters *c, local_index cell) {
  const int32_t start = lts_start(c, cell);
  return start == 0 ? 0 : (int)fmin(RUN_PARTS * c->dt * start / cells->duration, RUN_PARTS);
}

/* A *balance* is the cells of a run of clusters, and of a run of starts, whose work is shared out together. */
typedef struct workload {
  const lts_cells *cells;
  const lts_clusters *clusters;
  int parts, balances;
  uint8_t balance[LTS_MAX_CLUSTERS][START_BINS]; /* Of each cluster and start. */
  double updates[LTS_MAX_CLUSTERS];              /* What a cell of each cluster counts for, within its balance. */
  int64_t total[LTS_MAX_CLUSTERS];               /* The work of each balance. */
} workload;

static inline uint8_t workload_balance(const workload *w, local_index cell) {
  return w->balance[w->clusters->of_cell[cell]][start_bin(w->cells, w->clusters, cell)];
}

/* A whole number, so that sums do not depend on the ranks. */
static inline int64_t workload_work(const workload *w, local_index cell) {
  return 1 + (int64_t)(0x1p16 * w->cells->cost[cell] * w->updates[w->clusters->of_cell[cell]]);
}

/* MOST_TRAFFIC for a face that is crossed at every tick, and less for rarer ones, down to 1. */
static inline int workload_traffic(const workload *w, local_index cell, local_index other) {
  enum { MOST_TRAFFIC = 16 };
  const int finer = min_int(w->clusters->of_cell[cell], w->clusters->of_cell[other]);
  return (int)max_int64(MOST_TRAFFIC / w->clusters->period[finer], 1);
}
