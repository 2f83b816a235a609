/* Coarsens a graph: neighbouring vertices of one balance join in clumps, which are the vertices of the next. Private to
 * seissolc_partition. */
#pragma once

#include "mesh/graph.h"

typedef struct clumps {
  graph coarse;
  local_index *of_vertex; /* One of this rank's clumps, or one of `foreign` after them. */
  ghost_set foreign;      /* The other ranks' clumps that have vertices here. */
} clumps;

/* Collective. Of each balance there are at least about `kept` clumps for each vertex. Free `out` after a failure too.
 */
status clumps_create(const graph *g, const double kept[LTS_MAX_CLUSTERS], int level, clumps *out, error *err);

void clumps_free(clumps *c);
