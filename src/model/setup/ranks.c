/* Gives each rank its part of the mesh, once the ranks have found how the cells of their slices step. */
#include "setup/model.h"

#include "base/alloc.h"
#include "mesh/partition.h"
#include "setup/ending.h"
#include "setup/stepping.h"
#include "solver/steps.h"

#include <stdlib.h>

/* The arrays that an lts_cells borrows. */
typedef struct slice_graph {
  lts_cells cells;
  float *cost;
  local_index *neighbour_side;
  uint8_t *tied;
} slice_graph;

/* It has no limits, and its costs are left to be filled. */
static status make_graph(const model *m, const mesh_slice *s, slice_graph *out, error *err) {
  const comm *ranks = m->problem.ranks;
  const local_index count = s->mesh.cell_count;
  out->cost = alloc_array(count, sizeof *out->cost);
  out->tied = alloc_array(count, sizeof *out->tied);
  TRY(comm_agree(ranks, out->cost && out->tied ? OK : fail_memory(err), err));
  for (local_index cell = 0; cell < count; cell++) out->tied[cell] = mesh_fault_faces(&s->mesh, cell);
  ghost_set others;
  const int64_t sides = s->neighbour_side != NULL ? (int64_t)CELL_FACES * count : 0;
  const status st = runs_localize(ranks, s->starts, (const global_id *)s->neighbour_side, sides, CELL_FACES,
                                  &out->neighbour_side, &others, err);
  const local_index *neighbour_side =
      s->neighbour_side != NULL ? out->neighbour_side : (const local_index *)s->mesh.neighbour_side;
  out->cells = (lts_cells){count,  NULL,     neighbour_side, out->cost, problem_tick_cost(), model_least_duration(m),
                           others, out->tied};
  return st;
}

static status partition(const lts_cells *cells, model *m, int32_t **owners, error *err) {
  const comm *ranks = m->problem.ranks;
  *owners = alloc_array(cells->count, sizeof **owners);
  TRY(comm_agree(ranks, *owners != NULL ? OK : fail_memory(err), err));
  TRY(partition_cells(cells, &m->clusters, comm_size(ranks), *owners, err));
  return partition_imbalance(cells, &m->clusters, comm_size(ranks), *owners, &m->whole.imbalance, err);
}

/* Free *owners after a failure too. */
static status find_owners(const node *config, const model_checkpoint *from, const mesh_slice *s, model *m,
                          int32_t **owners, error *err) {
  slice_graph g = {0};
  status st = make_graph(m, s, &g, err);
  if (st == OK) st = model_choose_stepping(config, from, s, &g.cells, g.cost, m, err);
  m->whole.imbalance = 1;
  if (st == OK && comm_size(m->problem.ranks) > 1) st = partition(&g.cells, m, owners, err);
  ghosts_free(&g.cells.others);
  free(g.cost);
  free(g.tied);
  free(g.neighbour_side);
  return st;
}

static status move_steps(const mesh_slice *s, model *m, error *err) {
  const comm *ranks = m->problem.ranks;
  status st = OK;
  m->clusters.of_cell =
      slice_move_items(ranks, s, &m->mesh, m->clusters.of_cell, sizeof *m->clusters.of_cell, &st, err);
  m->clusters.start = slice_move_items(ranks, s, &m->mesh, m->clusters.start, sizeof *m->clusters.start, &st, err);
  m->problem.orders = m->orders = slice_move_items(ranks, s, &m->mesh, m->orders, sizeof *m->orders, &st, err);
  return st;
}

static status share_out(mesh_slice *s, const int32_t *owners, model *m, error *err) {
  TRY(slice_move(m->problem.ranks, s, owners, &m->mesh, err));
  TRY(move_steps(s, m, err));
  TRY(model_move_materials(s, &m->mesh, m, err));
  return model_move_sources(s, owners, m, err);
}

status model_take_part(const node *config, const model_checkpoint *from, mesh_slice *s, model *m, error *err) {
  problem *p = &m->problem;
  p->mesh = &s->mesh;
  const bool is_shared = comm_size(p->ranks) > 1;
  int32_t *owners = NULL;
  status st = find_owners(config, from, s, m, &owners, err);
  if (st == OK && is_shared) st = share_out(s, owners, m, err);
  if (!is_shared || (m->meshing.path == NULL && s->neighbour_side == NULL)) {
    *(is_shared ? &m->meshing.rows : &m->mesh) = s->mesh;
    s->mesh = (mesh){0};
  }
  free(owners);
  p->mesh = &m->mesh;
  p->clusters = &m->clusters;
  return st;
}
