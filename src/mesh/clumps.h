/* The graph that METIS gets: small clumps of neighbouring cells, which take far less memory than the cells would.
 * Private to seissolc_partition. */
#pragma once

#include "lts/clusters.h"

#include <metis.h>

enum { MOST_CLUMP_CELLS = 8 };

/* Which clusters are balanced together. */
typedef struct balance {
  int count;
  int of_cluster[LTS_MAX_CLUSTERS];
  double updates[LTS_MAX_CLUSTERS]; /* What a cell of each cluster counts for, among those that it is balanced with. */
} balance;

typedef struct clumps {
  idx_t count;
  idx_t *of_cell;
  idx_t *weight;              /* For each clump, one for each balance. */
  idx_t *start;               /* Of each clump's edges, and of those after the last. */
  idx_t *neighbour, *traffic; /* Of each edge. */
} clumps;

/* A clump has at most `most_cells`, which are all balanced together. Free `out` after a failure too. */
status clumps_create(const lts_cells *cells, const lts_clusters *clusters, const balance *b, int most_cells,
                     clumps *out, error *err);

void clumps_free(clumps *c);
