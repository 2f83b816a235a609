#include "mesh/partition.h"

#include "base/alloc.h"
#include "mesh/clumps.h"
#include "mesh/smooth.h"

#include <math.h>
#include <stdlib.h>

/* Cells for each part. With fewer in a cluster, it is not balanced by itself. With fewer in the mesh, METIS is not
 * asked: it would leave parts empty, and print. */
enum { FEWEST_BALANCED = 16, FEWEST_FOR_METIS = 8 };

/* No cell may outweigh a part's share, however often it is updated. */
static const double MOST_UPDATES = 4;

/* Joins clusters into balances, each with enough cells. Within one, updates count from its largest cluster's. */
static workload weigh(const lts_cells *cells, const lts_clusters *c, int parts) {
  const int64_t enough = (int64_t)FEWEST_BALANCED * parts;
  workload w = {.cells = cells, .clusters = c, .parts = parts};
  int64_t left = cells->count;
  for (int k = 0, first = 0; k < c->count; k++) {
    w.size[w.balances] += c->cells[k];
    left -= c->cells[k];
    if (k + 1 < c->count && (w.size[w.balances] < enough || left < enough)) continue;
    int largest = first;
    for (int j = first; j <= k; j++) largest = c->cells[j] > c->cells[largest] ? j : largest;
    for (; first <= k; first++) {
      w.balance[first] = w.balances;
      w.updates[first] = fmin((double)c->period[largest] / (double)c->period[first], MOST_UPDATES);
    }
    w.balances++;
  }
  for (local_index cell = 0; cell < cells->count; cell++)
    w.total[workload_balance(&w, cell)] += workload_work(&w, cell);
  return w;
}

static status cut(clumps *graph, idx_t balances, idx_t parts, idx_t *part_of_clump, error *err) {
  idx_t options[METIS_NOPTIONS], traffic = 0;
  METIS_SetDefaultOptions(options);
  options[METIS_OPTION_UFACTOR] = ALLOWED_EXCESS;
  const int result = METIS_PartGraphKway(&graph->count, &balances, graph->start, graph->neighbour, graph->weight, NULL,
                                         graph->traffic, &parts, NULL, NULL, options, &traffic, part_of_clump);
  if (result == METIS_ERROR_MEMORY) return fail_memory(err);
  return result == METIS_OK ? OK : fail(err, FAILED, "METIS could not cut the mesh into %d parts", (int)parts);
}

status partition_cells(const lts_cells *cells, const lts_clusters *clusters, int parts, int32_t *part_of, error *err) {
  if (parts == 1 || cells->count / parts < FEWEST_FOR_METIS) {
    for (local_index cell = 0; cell < cells->count; cell++)
      part_of[cell] = (int32_t)((int64_t)cell * parts / cells->count);
    return OK;
  }
  const workload w = weigh(cells, clusters, parts);
  clumps graph;
  status st = clumps_create(&w, &graph, err);
  idx_t *part_of_clump = alloc_array(graph.count, sizeof *part_of_clump);
  if (st == OK && part_of_clump == NULL) st = fail_memory(err);
  if (st == OK) st = cut(&graph, w.balances, parts, part_of_clump, err);
  for (local_index cell = 0; cell < cells->count && st == OK; cell++)
    part_of[cell] = (int32_t)part_of_clump[graph.of_cell[cell]];
  free(part_of_clump);
  clumps_free(&graph);
  return st == OK ? smooth_borders(&w, part_of, err) : st;
}

status partition_imbalance(const lts_cells *cells, const lts_clusters *clusters, int parts, const int32_t *part_of,
                           double *out, error *err) {
  double(*cost)[LTS_MAX_CLUSTERS] = alloc_array(parts, sizeof *cost);
  if (cost == NULL) return fail_memory(err);
  for (local_index cell = 0; cell < cells->count; cell++)
    cost[part_of[cell]][clusters->of_cell[cell]] += cells->cost[cell];
  double busiest_sum = 0, mean_sum = 0;
  for (int k = 0; k < clusters->count; k++) {
    /* The share of the ticks at which cluster k is the last one due. */
    const double share =
        1 / (double)clusters->period[k] - (k + 1 < clusters->count ? 1 / (double)clusters->period[k + 1] : 0);
    double busiest = 0;
    for (int part = 0; part < parts; part++) {
      if (k > 0) cost[part][k] += cost[part][k - 1];
      busiest = fmax(busiest, cost[part][k]);
      mean_sum += share * cost[part][k] / parts;
    }
    busiest_sum += share * busiest;
  }
  *out = parts > 1 ? busiest_sum / mean_sum : 1;
  free(cost);
  return OK;
}
