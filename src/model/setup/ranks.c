/* Finds the clusters, and gives each rank its part of the mesh. The ranks do both together, each for its slice. */
#include "setup/model.h"

#include "base/alloc.h"
#include "mesh/partition.h"
#include "setup/ending.h"
#include "setup/reuse.h"
#include "setup/steps.h"
#include "solver/steps.h"

#include <stdlib.h>

/* The arrays that an lts_cells borrows. */
typedef struct slice_graph {
  lts_cells cells;
  double *limit;
  float *cost;
  local_index *neighbour_side;
  uint8_t *tied;
} slice_graph;

static status make_graph(const node *config, const model *m, const mesh_slice *s, slice_graph *out, error *err) {
  const problem *p = &m->problem;
  const bool is_fixed = p->stepping.of_cell != NULL;
  const double headroom = config_number_or(node_find(config, "time_stepping"), "headroom", 0);
  const local_index count = s->mesh.cell_count;
  double *limit = alloc_array(count, sizeof *limit);
  out->limit = limit;
  float *cost = alloc_array(count, sizeof *cost);
  out->cost = cost;
  uint8_t *tied = alloc_array(count, sizeof *tied);
  out->tied = tied;
  TRY(comm_agree(p->ranks, limit && cost && tied ? OK : fail_memory(err), err));
#pragma omp parallel for schedule(dynamic, 1024)
  for (local_index cell = 0; cell < count; cell++) {
    limit[cell] = is_fixed ? model_step_allowed(m, cell) : model_step_wanted(m, cell, headroom);
    cost[cell] = model_update_cost(m, cell);
    tied[cell] = mesh_fault_faces(&s->mesh, cell);
  }
  ghost_set others;
  const int64_t sides = s->neighbour_side != NULL ? (int64_t)CELL_FACES * count : 0;
  const status st = runs_localize(p->ranks, s->starts, (const global_id *)s->neighbour_side, sides, CELL_FACES,
                                  &out->neighbour_side, &others, err);
  const local_index *neighbour_side =
      s->neighbour_side != NULL ? out->neighbour_side : (const local_index *)s->mesh.neighbour_side;
  out->cells =
      (lts_cells){count, limit, neighbour_side, cost, problem_tick_cost(), model_least_duration(m), others, tied};
  return st;
}

/* A checkpoint's clusters come in runs of their own. Free *out after a failure too. */
static status fetch_kept_clusters(const model_checkpoint *from, const comm *ranks, const mesh_slice *s, uint8_t **out,
                                  error *err) {
  const local_index count = s->mesh.cell_count;
  global_id *starts = NULL;
  global_id *ids = alloc_array(count, sizeof *ids);
  *out = alloc_array(count, sizeof **out);
  status st = comm_agree(ranks, ids != NULL && *out != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  for (local_index cell = 0; cell < count; cell++) ids[cell] = s->starts[comm_rank(ranks)] + cell;
  st = runs_measure(ranks, from->cell_count, &starts, err);
  if (st != OK) goto done;
  if (starts[comm_size(ranks)] == s->starts[comm_size(ranks)]) {
    st = runs_fetch(ranks, starts, from->of_cell, sizeof **out, ids, count, *out, err);
  } else {
    st = fail_at(err, BAD_INPUT, from->path, 0, "its clusters are of another mesh; give the input of its run");
  }
done:
  free(starts);
  free(ids);
  return st;
}

/* A refusal is about the steps if the config reuses or fixes them, and otherwise about the number of steps. */
static status place_refusal(const node *config, const problem *p, status st, error *err) {
  if (st != BAD_INPUT) return st;
  const node *keys = node_find(config, "time_stepping");
  const node *dt = node_find(keys, node_find(keys, "reuse") != NULL ? "reuse" : "dt");
  return refuse(err, p->stepping.dt > 0 ? dt : node_find(config, "end_time"), "%s", err->message);
}

static status partition(const lts_cells *cells, model *m, int32_t **owners, error *err) {
  const comm *ranks = m->problem.ranks;
  *owners = alloc_array(cells->count, sizeof **owners);
  TRY(comm_agree(ranks, *owners != NULL ? OK : fail_memory(err), err));
  TRY(partition_cells(cells, &m->clusters, comm_size(ranks), *owners, err));
  return partition_imbalance(cells, &m->clusters, comm_size(ranks), *owners, &m->whole.imbalance, err);
}

/* Free *owners after a failure too. */
static status find_owners(const node *config, const mesh_slice *s, model *m, int32_t **owners, error *err) {
  const problem *p = &m->problem;
  slice_graph g = {0};
  status st = make_graph(config, m, s, &g, err);
  if (st == OK) st = place_refusal(config, p, lts_cluster(&g.cells, &p->stepping, &m->clusters, err), err);
  free(g.limit);
  g.cells.limit = NULL;
  m->whole.imbalance = 1;
  if (st == OK && comm_size(p->ranks) > 1) st = partition(&g.cells, m, owners, err);
  ghosts_free(&g.cells.others);
  free(g.cost);
  free(g.tied);
  free(g.neighbour_side);
  return st;
}

/* Turns the clusters of the slice into those of the part. */
static status move_clusters(const mesh_slice *s, model *m, error *err) {
  const comm *ranks = m->problem.ranks;
  const mesh *part = &m->mesh;
  uint8_t *old = m->clusters.of_cell;
  uint8_t *own = alloc_array(part->cell_count + part->ghost_count, sizeof *own);
  m->clusters.of_cell = own;
  status st = comm_agree(ranks, own != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = runs_fetch(ranks, s->starts, old, sizeof *old, part->id, part->cell_count, own, err);
  if (st == OK) {
    st = runs_fetch(ranks, s->starts, old, sizeof *old, part->id + part->cell_count, part->ghost_count,
                    own + part->cell_count, err);
  }
  free(old);
  return st;
}

static status share_out(mesh_slice *s, const int32_t *owners, model *m, error *err) {
  TRY(slice_move(m->problem.ranks, s, owners, &m->mesh, err));
  TRY(move_clusters(s, m, err));
  TRY(model_move_materials(s, &m->mesh, m, err));
  return model_move_sources(s, owners, m, err);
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

status model_take_part(const node *config, const model_checkpoint *from, mesh_slice *s, model *m, error *err) {
  problem *p = &m->problem;
  p->mesh = &s->mesh;
  const node *reuse = node_find(node_find(config, "time_stepping"), "reuse");
  const bool is_shared = comm_size(p->ranks) > 1;
  uint8_t *given = NULL; /* The clusters of the slice. */
  int32_t *owners = NULL;
  status st = OK;
  if (reuse != NULL) {
    st = model_reuse_steps(reuse, s, m, &given, err);
  } else if (from != NULL && from->of_cell != NULL) {
    st = fetch_kept_clusters(from, p->ranks, s, &given, err);
  }
  p->stepping.of_cell = given;
  if (st == OK) st = find_owners(config, s, m, &owners, err);
  if (st == OK && is_shared) st = share_out(s, owners, m, err);
  if (!is_shared || (m->meshing.path == NULL && s->neighbour_side == NULL)) {
    *(is_shared ? &m->meshing.rows : &m->mesh) = s->mesh;
    s->mesh = (mesh){0};
  }
  free(owners);
  free(given);
  p->stepping.of_cell = NULL;
  p->mesh = &m->mesh;
  p->clusters = &m->clusters;
  if (st == OK) count_padding(m);
  return st;
}
