/* The graph that is partitioned: of the cells, or of aggregates of them. Each rank has a run of its vertices. Nothing
 * that is made from it depends on those runs. Private to seissolc_partition. What returns a status is collective; free
 * what it fills after a failure too. */
#pragma once

#include "mesh/workload.h"

typedef struct graph {
  local_index count;
  ghost_set others;
  int64_t *work;          /* Of each vertex, which is all of one balance. */
  uint8_t *balance;       /* Of each vertex and ghost. */
  int64_t *start;         /* Of each vertex's edges, and of those after the last. */
  local_index *neighbour; /* Of each edge: a vertex or a ghost. */
  int32_t *traffic;
} graph;

status graph_of_cells(const workload *w, graph *out, error *err);

/* Gives rank 0 all of it, with no ghosts. */
status graph_gather(const graph *g, graph *whole, error *err);

/* A vertex's place in an order that looks random, and is another for each `draw`. No two ids share one. */
static inline uint64_t graph_lot(global_id id, int draw) {
  uint64_t lot = (uint64_t)id + ((uint64_t)draw << 40);
  for (int round = 0; round < 2; round++) {
    lot *= UINT64_C(0x9e3779b97f4a7c15);
    lot ^= lot >> 32;
  }
  return lot;
}

void graph_free(graph *g);
