/* Finds the clusters, and gives each rank its part of the mesh. Rank 0 does both for all, from the graph of the cells,
 * so that the clusters do not depend on the number of ranks. */
#include "model/model.h"

#include "base/alloc.h"
#include "mesh/partition.h"
#include "model/ending.h"
#include "model/reuse.h"
#include "model/steps.h"

#include <stdlib.h>

/* The whole mesh on rank 0, as lts_cells has it. Empty on the others. */
typedef struct graph {
  comm_parcel limit, cost, twin;
} graph;

static status gather_graph(const node *config, const model *m, const mesh_slice *s, graph *out, error *err) {
  const problem *p = &m->problem;
  const node *keys = node_find(config, "time_stepping");
  const bool is_fixed = comm_reduce_integer(p->ranks, COMM_MAX, p->stepping.of_cell != NULL);
  const double headroom = config_number_or(keys, "headroom", 0);
  const local_index count = s->mesh.cell_count;
  double *limit = alloc_array(count, sizeof *limit);
  float *cost = alloc_array(count, sizeof *cost);
  local_index(*twin)[CELL_FACES] = alloc_array(count, sizeof *twin);
  status st = comm_agree(p->ranks, limit && cost && twin ? OK : fail_memory(err), err);
  const local_index filled = st == OK ? count : 0;
#pragma omp parallel for schedule(dynamic, 1024)
  for (local_index cell = 0; cell < filled; cell++) {
    limit[cell] = is_fixed ? model_step_allowed(m, cell) : model_step_wanted(m, cell, headroom);
    cost[cell] = problem_update_cost(&p->materials[cell]);
    for (int f = 0; f < CELL_FACES; f++) twin[cell][f] = (local_index)slice_twin(s, cell, f);
  }
  if (st == OK) st = comm_gather(p->ranks, twin, count, sizeof *twin, &out->twin, err);
  free(twin);
  if (st == OK) st = comm_gather(p->ranks, limit, count, sizeof *limit, &out->limit, err);
  free(limit);
  if (st == OK) st = comm_gather(p->ranks, cost, count, sizeof *cost, &out->cost, err);
  free(cost);
  return st;
}

/* A refusal is about the steps if the config reuses or fixes them, and otherwise about the number of steps. */
static status place_refusal(const node *config, const problem *p, status st, error *err) {
  if (st != BAD_INPUT) return st;
  const node *keys = node_find(config, "time_stepping");
  const node *dt = node_find(keys, node_find(keys, "reuse") != NULL ? "reuse" : "dt");
  return refuse(err, p->stepping.dt > 0 ? dt : node_find(config, "end_time"), "%s", err->message);
}

/* For rank 0. */
static status cluster_and_partition(const node *config, graph *g, model *m, int32_t **owner, error *err) {
  const problem *p = &m->problem;
  lts_cells cells = {(local_index)g->cost.count, g->limit.items,         g->twin.items, g->cost.items,
                     problem_tick_cost(),        model_least_duration(m)};
  status st = place_refusal(config, p, lts_cluster(&cells, &p->stepping, &m->clusters, err), err);
  comm_parcel_free(&g->limit);
  cells.limit = NULL;
  m->whole.imbalance = 1;
  if (comm_size(p->ranks) == 1) return st;
  *owner = alloc_array(cells.count, sizeof **owner);
  if (st == OK && *owner == NULL) st = fail_memory(err);
  if (st == OK) st = partition_cells(&cells, &m->clusters, comm_size(p->ranks), *owner, err);
  if (st == OK) st = partition_imbalance(&cells, &m->clusters, comm_size(p->ranks), *owner, &m->whole.imbalance, err);
  return st;
}

static status scatter_owners(const comm *ranks, const mesh_slice *s, const int32_t *all, comm_parcel *out, error *err) {
  int64_t *counts = alloc_array(comm_size(ranks), sizeof *counts);
  status st = comm_agree(ranks, counts != NULL ? OK : fail_memory(err), err);
  for (int rank = 0; rank < comm_size(ranks) && st == OK; rank++) counts[rank] = s->starts[rank + 1] - s->starts[rank];
  if (st == OK) st = comm_scatter(ranks, all, counts, sizeof *all, out, err);
  free(counts);
  return st;
}

/* Turns rank 0's clusters of the whole mesh into those of each part. */
static status scatter_clusters(model *m, error *err) {
  const comm *ranks = m->problem.ranks;
  const mesh *part = &m->mesh;
  uint8_t *all = m->clusters.of_cell, *own = alloc_array(part->cell_count + part->ghost_count, sizeof *own);
  comm_broadcast(ranks, 0, &m->clusters, sizeof m->clusters);
  comm_broadcast(ranks, 0, &m->whole.imbalance, sizeof m->whole.imbalance);
  m->clusters.of_cell = own;
  global_id *starts = NULL;
  status st = comm_agree(ranks, own != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = runs_measure(ranks, comm_rank(ranks) == 0 ? m->whole.cells : 0, &starts, err);
  if (st == OK) st = runs_fetch(ranks, starts, all, sizeof *all, part->id, part->cell_count, own, err);
  if (st == OK) {
    st = runs_fetch(ranks, starts, all, sizeof *all, part->id + part->cell_count, part->ghost_count,
                    own + part->cell_count, err);
  }
  free(starts);
  free(all);
  return st;
}

static status find_owners(const node *config, const mesh_slice *s, model *m, comm_parcel *owners, error *err) {
  const comm *ranks = m->problem.ranks;
  graph g = {0};
  int32_t *all = NULL;
  status st = gather_graph(config, m, s, &g, err);
  if (st == OK)
    st = comm_agree(ranks, comm_rank(ranks) == 0 ? cluster_and_partition(config, &g, m, &all, err) : OK, err);
  comm_parcel_free(&g.limit);
  comm_parcel_free(&g.cost);
  comm_parcel_free(&g.twin);
  if (st == OK && comm_size(ranks) > 1) st = scatter_owners(ranks, s, all, owners, err);
  free(all);
  return st;
}

static status share_out(mesh_slice *s, const int32_t *owners, model *m, error *err) {
  status st = slice_move(m->problem.ranks, s, owners, &m->mesh, err);
  if (st == OK) st = scatter_clusters(m, err);
  if (st == OK) st = model_move_materials(s, &m->mesh, m, err);
  return st == OK ? model_move_sources(s, owners, m, err) : st;
}

static void count_padding(model *m) {
  const lts_clusters *c = &m->clusters;
  int64_t cells[LTS_MAX_CLUSTERS] = {0};
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++)
    cells[c->of_cell[cell]] += padding_holds(&m->meshing.padding, &m->mesh, cell);
  comm_reduce_integers(m->problem.ranks, COMM_SUM, cells, c->count);
  double own = 0, all = 0;
  for (int k = 0; k < c->count; k++) {
    m->whole.padding_cells += cells[k];
    own += (double)cells[k] / (double)c->period[k];
    all += (double)c->cells[k] / (double)c->period[k];
  }
  m->whole.padding_share = own / all;
}

status model_take_part(const node *config, mesh_slice *s, model *m, error *err) {
  problem *p = &m->problem;
  p->mesh = &s->mesh;
  const node *reuse = node_find(node_find(config, "time_stepping"), "reuse");
  const bool is_shared = comm_size(p->ranks) > 1;
  uint8_t *reused = NULL;
  comm_parcel owners = {0};
  status st = reuse != NULL ? model_reuse_steps(reuse, s, m, &reused, err) : OK;
  if (st == OK) st = find_owners(config, s, m, &owners, err);
  if (st == OK && is_shared) st = share_out(s, owners.items, m, err);
  if (!is_shared || m->meshing.path == NULL) {
    *(is_shared ? &m->meshing.whole : &m->mesh) = s->mesh;
    s->mesh = (mesh){0};
  }
  comm_parcel_free(&owners);
  free(reused);
  p->stepping.of_cell = NULL;
  p->mesh = &m->mesh;
  p->clusters = &m->clusters;
  if (st == OK) count_padding(m);
  return st;
}
