/* Small graphs of cells that stand in for meshes. */
#pragma once

#include "lts/clusters.h"

enum { GRAPH_CELLS = 200, GRAPH_SIDES = CELL_FACES * GRAPH_CELLS };

typedef struct graph {
  local_index count;
  double limit[GRAPH_CELLS];
  local_index neighbour_side[GRAPH_SIDES];
  float cost[GRAPH_CELLS];
  uint8_t tied_faces[GRAPH_CELLS];
  double tick_cost, duration;
} graph;

/* Cells of unit cost in a row, with free ticks and a run long enough for every cluster. */
graph graph_chain(local_index count, const double *limits);

/* A row with random short cuts and gaps, in which a cell may be its own neighbour, as across a thin periodic box.
 * Limits rise from about 1 to about `spread`, with a small cell here and there. */
graph graph_random(uint64_t seed, double spread);

/* Ties the cells on both sides of a face, if there are two. */
void graph_tie(graph *g, local_index side);

status graph_try(const graph *g, lts_request request, lts_clusters *out, error *err);
lts_clusters graph_cluster(const graph *g, lts_request request); /* Fails the test if the request is refused. */

/* Clusters by the textbook: round down, then lower cells until no neighbours differ by more than one, and no tied ones
 * at all. Returns how many there are, at most `most`. */
int graph_plain_clusters(const graph *g, int rate, double dt, int most, uint8_t of_cell[GRAPH_CELLS]);

double graph_smallest_limit(const graph *g);
