#include "mesh/graph.h"

#include "base/alloc.h"
#include "mesh/runs.h"

#include <stdlib.h>

static void join_cells(const workload *w, graph *g) {
  int64_t edges = 0;
  for (local_index cell = 0; cell < g->count; cell++) {
    g->work[cell] = workload_work(w, cell);
    for (int face = 0; face < CELL_FACES; face++) {
      const local_index other = lts_across(w->cells, cell, face);
      if (other == cell) continue;
      g->neighbour[edges] = other;
      g->traffic[edges++] = workload_traffic(w, cell, other);
    }
    g->start[cell + 1] = edges;
  }
  for (local_index cell = 0; cell < g->count + g->others.count; cell++) g->balance[cell] = workload_balance(w, cell);
}

status graph_of_cells(const workload *w, graph *out, error *err) {
  const ghost_set *others = &w->cells->others;
  const local_index count = w->cells->count;
  *out = (graph){.count = count,
                 .work = alloc_array(count, sizeof *out->work),
                 .balance = alloc_array(count + others->count, sizeof *out->balance),
                 .start = alloc_array(count + 1, sizeof *out->start),
                 .neighbour = alloc_array((int64_t)CELL_FACES * count, sizeof *out->neighbour),
                 .traffic = alloc_array((int64_t)CELL_FACES * count, sizeof *out->traffic)};
  const bool is_allocated = out->work && out->balance && out->start && out->neighbour && out->traffic;
  global_id *starts = NULL;
  status st = comm_agree(others->ranks, is_allocated ? OK : fail_memory(err), err);
  if (st == OK) st = runs_measure(others->ranks, count, &starts, err);
  if (st == OK) st = ghosts_create(others->ranks, starts, others->ids, others->count, &out->others, err);
  if (st == OK) join_cells(w, out);
  free(starts);
  return st;
}

/* Returns NULL, and gathers nothing, after a failure. */
static void *gathered(const comm *ranks, const void *items, int64_t count, size_t item_bytes, status *st, error *err) {
  comm_received all = {0};
  if (*st == OK) *st = comm_gather(ranks, items, count, item_bytes, &all, err);
  free(all.counts);
  return all.items;
}

status graph_gather(const graph *g, graph *whole, error *err) {
  const comm *ranks = g->others.ranks;
  const int64_t edges = g->start[g->count];
  const int64_t total = comm_reduce_integer(ranks, COMM_SUM, g->count);
  const int leading = comm_rank(ranks) == 0; /* The zero that the starts begin with. */
  int64_t *degree = alloc_array(leading + g->count, sizeof *degree);
  local_index *neighbour = alloc_array(edges, sizeof *neighbour);
  status st = degree != NULL && neighbour != NULL ? OK : fail_memory(err);
  if (total > MAX_LOCAL_CELLS) st = fail(err, FAILED, "the mesh's graph is too large for METIS; use fewer ranks");
  st = comm_agree(ranks, st, err);
  for (local_index v = 0; v < g->count && st == OK; v++) degree[leading + v] = g->start[v + 1] - g->start[v];
  for (int64_t e = 0; e < edges && st == OK; e++) neighbour[e] = (local_index)ghosts_id(&g->others, g->neighbour[e]);
  *whole = (graph){.count = comm_rank(ranks) == 0 ? (local_index)total : 0};
  whole->work = gathered(ranks, g->work, g->count, sizeof *g->work, &st, err);
  whole->balance = gathered(ranks, g->balance, g->count, sizeof *g->balance, &st, err);
  whole->start = gathered(ranks, degree, leading + g->count, sizeof *degree, &st, err);
  whole->neighbour = gathered(ranks, neighbour, edges, sizeof *neighbour, &st, err);
  whole->traffic = gathered(ranks, g->traffic, edges, sizeof *g->traffic, &st, err);
  for (local_index v = 0; v < whole->count && st == OK; v++) whole->start[v + 1] += whole->start[v];
  free(degree);
  free(neighbour);
  return st;
}

void graph_free(graph *g) {
  ghosts_free(&g->others);
  free(g->work);
  free(g->balance);
  free(g->start);
  free(g->neighbour);
  free(g->traffic);
  *g = (graph){0};
}
