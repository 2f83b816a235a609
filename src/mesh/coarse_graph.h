/* Coarsens a graph: neighbouring vertices of one balance join in aggregates, which are the vertices of the next.
 * Private to seissolc_partition. */
#pragma once

#include "mesh/graph.h"

typedef struct coarse_graph {
  graph coarse;
  local_index *of_vertex; /* One of this rank's aggregates, or one of `foreign` after them. */
  ghost_set foreign;      /* The other ranks' aggregates that have vertices here. */
} coarse_graph;

/* Collective. Of each balance there are at least about `kept` aggregates for each vertex. Free `out` after a failure
 * too.
 */
status coarse_graph_create(const graph *g, const double kept[LTS_MAX_CLUSTERS], int level, coarse_graph *out,
                           error *err);

void coarse_graph_free(coarse_graph *c);
