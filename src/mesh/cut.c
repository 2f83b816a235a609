#include "mesh/cut.h"

#include "base/alloc.h"

#include <metis.h>
#include <stdlib.h>

/* METIS sums in 32 bits. The weights of one balance add up to about this, and the traffic to no more. */
static const double TOTAL_WEIGHT = 1 << 28;

typedef struct metis_graph {
  idx_t *weight; /* For each vertex, one for each balance. */
  idx_t *start, *neighbour, *traffic, *part_of;
} metis_graph;

static void fill(const workload *w, const graph *g, const metis_graph *m) {
  double owed[LTS_MAX_CLUSTERS] = {0}; /* What rounding has left out so far. */
  for (local_index v = 0; v < g->count; v++) {
    const int k = g->balance[v];
    const double exact = owed[k] + (double)g->work[v] / (double)w->total[k] * TOTAL_WEIGHT;
    owed[k] = exact - floor(exact);
    m->weight[(int64_t)v * w->balances + k] = (idx_t)exact;
    m->start[v + 1] = (idx_t)g->start[v + 1];
  }
  int64_t traffic = 0;
  for (int64_t e = 0; e < g->start[g->count]; e++) traffic += g->traffic[e];
  const int64_t unit = traffic / (int64_t)TOTAL_WEIGHT + 1;
  for (int64_t e = 0; e < g->start[g->count]; e++) {
    m->neighbour[e] = g->neighbour[e];
    m->traffic[e] = (idx_t)divide_up(g->traffic[e], unit);
  }
}

static status call_metis(const metis_graph *m, idx_t count, idx_t balances, idx_t parts, error *err) {
  idx_t options[METIS_NOPTIONS], traffic = 0;
  METIS_SetDefaultOptions(options);
  options[METIS_OPTION_UFACTOR] = ALLOWED_EXCESS;
  const int result = METIS_PartGraphKway(&count, &balances, m->start, m->neighbour, m->weight, NULL, m->traffic, &parts,
                                         NULL, NULL, options, &traffic, m->part_of);
  if (result == METIS_ERROR_MEMORY) return fail_memory(err);
  return result == METIS_OK ? OK : fail(err, FAILED, "METIS could not cut the mesh into %d parts", (int)parts);
}

status cut_graph(const workload *w, const graph *g, int32_t *part_of, error *err) {
  const int64_t weights = (int64_t)g->count * w->balances;
  const int64_t edges = g->start[g->count];
  if (weights > IDX_MAX || edges > IDX_MAX / 2)
    return fail(err, BAD_INPUT, "METIS cannot balance %d clusters on %d ranks; lower time_stepping.clusters",
                w->balances, w->parts);
  const metis_graph m = {alloc_array(weights, sizeof(idx_t)), alloc_array(g->count + 1, sizeof(idx_t)),
                         alloc_array(edges, sizeof(idx_t)), alloc_array(edges, sizeof(idx_t)),
                         alloc_array(g->count, sizeof(idx_t))};
  status st = m.weight && m.start && m.neighbour && m.traffic && m.part_of ? OK : fail_memory(err);
  if (st == OK) fill(w, g, &m);
  if (st == OK) st = call_metis(&m, g->count, w->balances, w->parts, err);
  for (local_index v = 0; v < g->count && st == OK; v++) part_of[v] = (int32_t)m.part_of[v];
  free(m.weight);
  free(m.start);
  free(m.neighbour);
  free(m.traffic);
  free(m.part_of);
  return st;
}
