/* A multilevel method. The ranks coarsen the graph together (coarse_graph.h), until its size depends on the number of
 * parts alone. METIS cuts that on rank 0 (cut.h), and the ranks smooth the borders at each level on the way back
 * (smooth.h).
 */
#include "mesh/partition.h"

#include "base/alloc.h"
#include "mesh/coarse_graph.h"
#include "mesh/cut.h"
#include "mesh/smooth.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Cells for each part. With fewer in a cluster, it is not balanced by itself. With fewer in the mesh, METIS is not
 * asked: it would leave parts empty, and print. */
enum { FEWEST_BALANCED = 16, FEWEST_FOR_METIS = 8 };

/* METIS gets this many aggregates of each balance for each part, or its share of the second number if that is more. */
enum { AGGREGATES_PER_PART = 48, FEWEST_AGGREGATES = 16384 };

/* A graph is not coarsened if it would keep more than this share of its vertices. */
static const double MOST_KEPT = 0.7;

/* So few vertices are quicker on one rank. */
enum { FEW_VERTICES = 50000 };

/* No cell may outweigh a part's share, however often it is updated. */
static const double MOST_UPDATES = 4;

/* Each further balance cuts the parts into more pieces. So cells are balanced apart by their starts only if those would
 * otherwise differ by this share of the run's whole work, and if each part gets enough of them. */
static const double WORTH_A_BALANCE = 0.01;
enum { FEWEST_BY_START = 64 };

typedef struct census {
  int64_t cells[LTS_MAX_CLUSTERS][START_BINS], cost[LTS_MAX_CLUSTERS][START_BINS];
} census;

/* Gives the clusters from `first` to `last` at most so many balances. `whole` is the mean cost of a tick. */
static void add_balances(workload *w, const census *n, int first, int last, double whole, int most) {
  const int64_t enough = (int64_t)FEWEST_BY_START * w->parts;
  int64_t cells[START_BINS] = {0}, left = 0, held = 0;
  double work[START_BINS] = {0}, idle = 0, held_work = 0, left_work = 0;
  for (int bin = 0; bin < START_BINS; bin++) {
    for (int k = first; k <= last; k++) {
      cells[bin] += n->cells[k][bin];
      work[bin] += (double)n->cost[k][bin] / (double)w->clusters->period[k] / whole;
    }
    left += cells[bin];
    left_work += work[bin];
  }
  for (int bin = 0, added = 1; bin < START_BINS; bin++) {
    idle += fmin(held_work, left_work) / RUN_PARTS;
    if (idle > WORTH_A_BALANCE && held >= enough && left >= enough && added < most) {
      w->balances++, added++;
      held = 0;
      idle = held_work = 0;
    }
    for (int k = first; k <= last; k++) w->balance[k][bin] = (uint8_t)w->balances;
    held += cells[bin], left -= cells[bin];
    held_work += work[bin], left_work -= work[bin];
  }
  w->balances++;
}

/* Joins clusters into balances, each with enough cells. Within one, updates count from its largest cluster's. */
static workload weigh(const lts_cells *cells, const lts_clusters *c, int64_t total, int parts) {
  const int64_t enough = (int64_t)FEWEST_BALANCED * parts;
  workload w = {.cells = cells, .clusters = c, .parts = parts};
  census n = {0};
  for (local_index cell = 0; cell < cells->count; cell++) {
    n.cells[c->of_cell[cell]][start_bin(cells, c, cell)]++;
    n.cost[c->of_cell[cell]][start_bin(cells, c, cell)] += lts_whole_cost(cells, cell);
  }
  comm_reduce_integers(cells->others.ranks, COMM_SUM, (int64_t *)&n, sizeof n / sizeof(int64_t));
  double whole = 0;
  for (int k = 0; k < c->count; k++) {
    for (int bin = 0; bin < START_BINS; bin++)
      whole += (double)n.cost[k][bin] / (double)c->period[k] * (RUN_PARTS - bin) / RUN_PARTS;
  }
  int64_t held = 0, left = total;
  for (int k = 0, first = 0; k < c->count; k++) {
    held += c->cells[k];
    left -= c->cells[k];
    if (k + 1 < c->count && (held < enough || left < enough)) continue;
    add_balances(&w, &n, first, k, whole, LTS_MAX_CLUSTERS - w.balances - (c->count - 1 - k));
    held = 0;
    int largest = first;
    for (int j = first; j <= k; j++) largest = c->cells[j] > c->cells[largest] ? j : largest;
    for (; first <= k; first++)
      w.updates[first] = fmin((double)c->period[largest] / (double)c->period[first], MOST_UPDATES);
  }
  for (local_index cell = 0; cell < cells->count; cell++)
    w.total[workload_balance(&w, cell)] += workload_work(&w, cell);
  comm_reduce_integers(cells->others.ranks, COMM_SUM, w.total, w.balances);
  return w;
}

/* Collective. Gives the share of each balance's vertices that METIS should get, and returns that of all. */
static double shares_to_keep(const workload *w, const graph *g, int64_t total, double *kept) {
  int64_t count[LTS_MAX_CLUSTERS] = {0};
  for (local_index v = 0; v < g->count; v++) count[g->balance[v]]++;
  comm_reduce_integers(g->others.ranks, COMM_SUM, count, w->balances);
  double sum = 0;
  for (int k = 0; k < w->balances; k++) {
    kept[k] =
        fmin(1, fmax((double)AGGREGATES_PER_PART * w->parts / (double)count[k], FEWEST_AGGREGATES / (double)total));
    sum += kept[k] * (double)count[k];
  }
  return sum / (double)total;
}

/* `finer` is the number of vertices a level below. Free *part_of after a failure too; it has room for the ghosts. */
static status divide(const workload *w, const graph *g, int level, int64_t finer, int32_t **part_of, error *err);

static status divide_on_first_rank(const workload *w, const graph *g, int level, int64_t finer, int32_t *part_of,
                                   error *err) {
  const comm *ranks = g->others.ranks;
  graph whole = {0};
  int32_t *all = NULL;
  int64_t *counts = alloc_array(comm_size(ranks), sizeof *counts);
  comm_received own = {0};
  status st = comm_agree(ranks, counts != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  st = graph_gather(g, &whole, err);
  if (st != OK) goto done;
  st = comm_agree(ranks, comm_rank(ranks) == 0 ? divide(w, &whole, level, finer, &all, err) : OK, err);
  if (st != OK) goto done;
  comm_gather_all(ranks, &(int64_t){g->count}, sizeof *counts, counts);
  st = comm_scatter(ranks, all, counts, sizeof *all, &own, err);
  if (st != OK) goto done;
  memcpy(part_of, own.items, (size_t)g->count * sizeof *part_of);
done:
  comm_received_free(&own);
  graph_free(&whole);
  free(counts);
  free(all);
  return st;
}

static status divide_coarse_graph(const workload *w, const graph *g, const double *kept, int level, int64_t total,
                                  int32_t *part_of, error *err) {
  coarse_graph c;
  int32_t *of_own = NULL, *of_foreign = NULL;
  status st = coarse_graph_create(g, kept, level, &c, err);
  if (st != OK) goto done;
  st = divide(w, &c.coarse, level + 1, total, &of_own, err);
  if (st != OK) goto done;
  of_foreign = alloc_array(c.foreign.count, sizeof *of_foreign);
  st = comm_agree(g->others.ranks, of_foreign != NULL ? OK : fail_memory(err), err);
  if (st != OK || of_foreign == NULL) goto done;
  st = ghosts_copy(&c.foreign, of_own, sizeof *of_own, of_foreign, err);
  if (st != OK) goto done;
  for (local_index v = 0; v < g->count; v++) {
    const local_index aggregate = c.of_vertex[v];
    part_of[v] = aggregate < c.coarse.count ? of_own[aggregate] : of_foreign[aggregate - c.coarse.count];
  }
done:
  free(of_own);
  free(of_foreign);
  coarse_graph_free(&c);
  return st;
}

static status divide(const workload *w, const graph *g, int level, int64_t finer, int32_t **part_of, error *err) {
  const comm *ranks = g->others.ranks;
  *part_of = alloc_array(g->count + g->others.count, sizeof **part_of);
  TRY(comm_agree(ranks, *part_of != NULL ? OK : fail_memory(err), err));
  const int64_t total = comm_reduce_integer(ranks, COMM_SUM, g->count);
  double kept[LTS_MAX_CLUSTERS];
  const bool has_stalled = (double)total > (1 + MOST_KEPT) / 2 * (double)finer;
  const bool is_coarsest = shares_to_keep(w, g, total, kept) > MOST_KEPT || has_stalled;
  if (comm_size(ranks) > 1 && (is_coarsest || total <= FEW_VERTICES))
    return divide_on_first_rank(w, g, level, finer, *part_of, err);
  TRY(is_coarsest ? cut_graph(w, g, *part_of, err) : divide_coarse_graph(w, g, kept, level, total, *part_of, err));
  return smooth_borders(w, g, *part_of, err);
}

status partition_cells(const lts_cells *cells, const lts_clusters *clusters, int parts, int32_t *part_of, error *err) {
  const int64_t total = comm_reduce_integer(cells->others.ranks, COMM_SUM, cells->count);
  if (parts == 1 || total / parts < FEWEST_FOR_METIS) {
    for (local_index cell = 0; cell < cells->count; cell++)
      part_of[cell] = (int32_t)((cells->others.first + cell) * parts / total);
    return OK;
  }
  const workload w = weigh(cells, clusters, total, parts);
  graph g;
  int32_t *found = NULL;
  status st = graph_of_cells(&w, &g, err);
  if (st == OK) st = divide(&w, &g, 0, INT64_MAX, &found, err);
  if (st == OK) memcpy(part_of, found, (size_t)cells->count * sizeof *part_of);
  free(found);
  graph_free(&g);
  return st;
}

/* Adds the work of the busiest part and of the mean one, while the cells up to one bin of starts are running. */
static void add_ticks(const lts_clusters *clusters, int parts, int64_t (*cost)[LTS_MAX_CLUSTERS], double *busiest_sum,
                      double *mean_sum) {
  for (int k = 0; k < clusters->count; k++) {
    /* The share of the ticks at which cluster k is the last one due. */
    const double share =
        1 / (double)clusters->period[k] - (k + 1 < clusters->count ? 1 / (double)clusters->period[k + 1] : 0);
    double busiest = 0;
    for (int part = 0; part < parts; part++) {
      if (k > 0) cost[part][k] += cost[part][k - 1];
      busiest = fmax(busiest, (double)cost[part][k]);
      *mean_sum += share * (double)cost[part][k] / parts;
    }
    *busiest_sum += share * busiest;
  }
}

status partition_imbalance(const lts_cells *cells, const lts_clusters *clusters, int parts, const int32_t *part_of,
                           double *out, error *err) {
  int64_t(*cost)[LTS_MAX_CLUSTERS] = alloc_array(parts, sizeof *cost);
  const status st = comm_agree(cells->others.ranks, cost != NULL ? OK : fail_memory(err), err);
  double busiest_sum = 0, mean_sum = 0;
  for (int bin = 0; bin < (clusters->start != NULL ? RUN_PARTS : 1) && st == OK; bin++) {
    memset(cost, 0, (size_t)parts * sizeof *cost);
    for (local_index cell = 0; cell < cells->count; cell++) {
      if (start_bin(cells, clusters, cell) <= bin)
        cost[part_of[cell]][clusters->of_cell[cell]] += lts_whole_cost(cells, cell);
    }
    comm_reduce_integers(cells->others.ranks, COMM_SUM, (int64_t *)cost, (int64_t)parts * LTS_MAX_CLUSTERS);
    add_ticks(clusters, parts, cost, &busiest_sum, &mean_sum);
  }
  *out = parts > 1 ? busiest_sum / mean_sum : 1;
  free(cost);
  return st;
}
