/* The graph that METIS gets: small clumps of neighbouring cells, which take far less memory than the cells would.
 * Private to seissolc_partition. */
#pragma once

#include "mesh/workload.h"

#include <metis.h>

typedef struct clumps {
  idx_t count;
  idx_t *of_cell;
  idx_t *weight;              /* For each clump, one for each balance. */
  idx_t *start;               /* Of each clump's edges, and of those after the last. */
  idx_t *neighbour, *traffic; /* Of each edge. */
} clumps;

/* A clump's cells are all of one balance. Free `out` after a failure too. */
status clumps_create(const workload *w, clumps *out, error *err);

void clumps_free(clumps *c);
