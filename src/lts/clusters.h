/* Sorts cells into clusters: cluster k steps by rate^k * dt, and neighbours differ by one cluster at most. Those
 * that are *tied*, as across a fault, share theirs. */
#pragma once

#include "comm/ghosts.h"

enum { LTS_MAX_RATE = 16, LTS_MAX_CLUSTERS = 32, LTS_DEFAULT = 0, LTS_AUTO = -1 };

/* A step may exceed a limit by this factor, so that rounding does not split cells of one size. */
#define LTS_SLACK (1 + 1e-9)

/* What the user fixed. LTS_AUTO leaves a choice to the cost model. LTS_DEFAULT means LTS_AUTO for the rate; for the
 * other two it means LTS_AUTO if the rate is chosen, and otherwise the largest stable dt and every cluster. */
typedef struct lts_request {
  int rate;     /* 1 is global stepping. */
  int clusters; /* At most this many. */
  double dt;    /* Refused if it is above the smallest limit. */
  /* NULL, or the cluster of each cell, which with `rate` and `dt` leaves nothing to choose. Refused unless all is as
   * lts_cluster promises of its first and last cluster, of neighbours and of the cells' limits. */
  const uint8_t *of_cell;
} lts_request;

/* This rank's run of the cells. Costs are in units of one elastic update. */
typedef struct lts_cells {
  local_index count;
  const double *limit;               /* The largest stable step of each cell. */
  const local_index *neighbour_side; /* For each side, the one across its face, or NO_SIDE. */
  const float *cost;                 /* Of one update of each cell. */
  double tick_cost;                  /* Of a tick, however few cells are due. */
  double duration;                   /* Of the run. */
  ghost_set others;                  /* The other ranks' cells that a neighbour may be a side of. */
  const uint8_t *tied_faces; /* NULL, or for each cell a bit for each face across which it is tied. Ties are mutual. */
} lts_cells;

/* The cell across a face. At the mesh's surface, that is the cell itself. */
static inline local_index lts_across(const lts_cells *cells, local_index cell, int face) {
  const local_index neighbour_side = cells->neighbour_side[CELL_FACES * cell + face];
  return neighbour_side == NO_SIDE ? cell : neighbour_side / CELL_FACES;
}

/* By how many clusters the cells on the two sides of a face may differ. */
static inline int lts_most_apart(const lts_cells *cells, local_index side) {
  return cells->tied_faces == NULL || (cells->tied_faces[side / CELL_FACES] >> side % CELL_FACES & 1) == 0;
}

/* Costs are summed as whole numbers of this unit, so that no sum depends on the ranks. It is exact from 1/8 on. */
#define LTS_COST_UNIT 0x1p-26

static inline int64_t lts_whole_cost(const lts_cells *cells, local_index cell) {
  return (int64_t)(cells->cost[cell] / LTS_COST_UNIT);
}

typedef struct lts_clusters {
  int rate, count; /* One cluster has rate 1. */
  double dt;
  uint8_t *of_cell;                 /* And of each ghost. */
  int32_t *start;                   /* Likewise, or NULL for all 0: the tick of a cell's first step. See starts.h. */
  int64_t cells[LTS_MAX_CLUSTERS];  /* On all ranks. */
  int64_t period[LTS_MAX_CLUSTERS]; /* rate^k: the ticks in a step of cluster k. */
  double speedup;                   /* Updates with global steps at the smallest limit, over updates with these. */
} lts_clusters;

static inline int32_t lts_start(const lts_clusters *c, local_index cell) {
  return c->start != NULL ? c->start[cell] : 0;
}

/* The ticks, and the time, from one sync tick to the next: a step of the last cluster. */
static inline int64_t lts_sync_period(const lts_clusters *c) { return c->period[c->count - 1]; }
static inline double lts_sync_step(const lts_clusters *c) { return (double)lts_sync_period(c) * c->dt; }

/* Collective. Depends on the cells alone, never on a timing or on the number of threads or ranks. The first and the
 * last cluster always have cells, however small a fixed dt is. With several clusters, the largest step is at most a
 * tenth of the duration, or the whole of it if the request fixes their number. */
status lts_cluster(const lts_cells *cells, const lts_request *request, lts_clusters *out, error *err);

void lts_clusters_free(lts_clusters *c); /* Accepts a zeroed value. */
