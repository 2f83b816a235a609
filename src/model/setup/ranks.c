/* Finds the orders, clusters and starts, and gives each rank its part of the mesh. The ranks do both together, each for
 * its slice. */
#include "setup/model.h"

#include "base/alloc.h"
#include "mesh/partition.h"
#include "setup/air.h"
#include "setup/ending.h"
#include "setup/orders.h"
#include "setup/reuse.h"
#include "setup/starts.h"
#include "setup/steps.h"
#include "solver/steps.h"

#include <stdlib.h>

/* How much a reused order may fall short of what the run would choose. */
static const double REUSE_SLACK = 1.25;

/* The arrays that an lts_cells borrows. */
typedef struct slice_graph {
  lts_cells cells;
  double *limit;
  float *cost;
  local_index *neighbour_side;
  uint8_t *tied;
} slice_graph;

/* Its limits and costs are left to be filled. */
static status make_graph(const model *m, const mesh_slice *s, slice_graph *out, error *err) {
  const comm *ranks = m->problem.ranks;
  const local_index count = s->mesh.cell_count;
  out->limit = alloc_array(count, sizeof *out->limit);
  out->cost = alloc_array(count, sizeof *out->cost);
  out->tied = alloc_array(count, sizeof *out->tied);
  TRY(comm_agree(ranks, out->limit && out->cost && out->tied ? OK : fail_memory(err), err));
  for (local_index cell = 0; cell < count; cell++) out->tied[cell] = mesh_fault_faces(&s->mesh, cell);
  ghost_set others;
  const int64_t sides = s->neighbour_side != NULL ? (int64_t)CELL_FACES * count : 0;
  const status st = runs_localize(ranks, s->starts, (const global_id *)s->neighbour_side, sides, CELL_FACES,
                                  &out->neighbour_side, &others, err);
  const local_index *neighbour_side =
      s->neighbour_side != NULL ? out->neighbour_side : (const local_index *)s->mesh.neighbour_side;
  out->cells = (lts_cells){count,  out->limit, neighbour_side, out->cost, problem_tick_cost(), model_least_duration(m),
                           others, out->tied};
  return st;
}

/* A checkpoint's steps come in runs of their own. Free *out after a failure too. */
static status fetch_kept_steps(const model_checkpoint *from, const comm *ranks, const mesh_slice *s, cell_steps **out,
                               error *err) {
  const local_index count = s->mesh.cell_count;
  global_id *starts = NULL;
  global_id *ids = alloc_array(count, sizeof *ids);
  *out = alloc_array(count, sizeof **out);
  status st = comm_agree(ranks, ids != NULL && *out != NULL ? OK : fail_memory(err), err);
  if (st != OK || ids == NULL) goto done;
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

/* Collective. Whether the orders of a reused run will do for this one. They are cut off at its highest. */
static status judge_reused_orders(const node *config, const mesh_slice *s, const lts_cells *cells, model *m,
                                  cell_steps *kept, bool *suit, error *err) {
  const problem *p = &m->problem;
  const unsigned allowed = model_allowed_orders(config, m) | 1U << p->order;
  TRY(model_choose_orders(config, m, s, cells, REUSE_SLACK, m->orders, err));
  *suit = true;
  for (local_index cell = 0; cell < cells->count; cell++) {
    if (kept[cell].order > p->order) kept[cell].order = (uint8_t)p->order;
    *suit &= kept[cell].order >= m->orders[cell] && (allowed >> kept[cell].order & 1) != 0;
  }
  *suit = comm_reduce_integer(p->ranks, COMM_MIN, *suit) != 0;
  return OK;
}

/* Gives the steps of the run that is continued or reused, or NULL. Free them after a failure too. */
static status find_kept_steps(const node *config, const model_checkpoint *from, const mesh_slice *s,
                              const lts_cells *cells, model *m, cell_steps **kept, error *err) {
  const node *reuse = node_find(node_find(config, "time_stepping"), "reuse");
  if (from != NULL && from->of_cell != NULL) return fetch_kept_steps(from, m->problem.ranks, s, kept, err);
  if (reuse == NULL) return OK;
  lts_request request;
  bool suit = false;
  TRY(model_read_reused(s, m, &request, kept, err));
  TRY(judge_reused_orders(config, s, cells, m, *kept, &suit, err));
  if (suit) {
    m->problem.stepping = request;
    return OK;
  }
  free(*kept);
  *kept = NULL;
  warn_with(&m->warnings, node_error, reuse,
            "that run's cells have orders too low for these sources and materials, so the steps are chosen anew; "
            "repeat it with more time_stepping.source_headroom, or for steps that suit any run with lowest_order equal "
            "to order");
  return OK;
}

static status find_orders(const node *config, const mesh_slice *s, const lts_cells *cells, const cell_steps *kept,
                          model *m, error *err) {
  problem *p = &m->problem;
  if (kept == NULL) TRY(model_choose_orders(config, m, s, cells, 1, m->orders, err));
  int64_t is_used[MAX_ORDER + 1] = {0};
  for (local_index cell = 0; cell < cells->count; cell++) {
    if (kept != NULL) m->orders[cell] = kept[cell].order;
    is_used[m->orders[cell]] = true;
  }
  comm_reduce_integers(p->ranks, COMM_MAX, is_used, MAX_ORDER + 1);
  p->orders = m->orders;
  p->lower_orders = 0;
  for (int order = MIN_ORDER; order < p->order; order++) p->lower_orders |= (unsigned)is_used[order] << order;
  return OK;
}

static status find_clusters(const node *config, const slice_graph *g, const cell_steps *kept, model *m, error *err) {
  const problem *p = &m->problem;
  const local_index count = g->cells.count;
  const double headroom = model_headroom(config);
  uint8_t *given = alloc_array(kept != NULL ? count : 0, sizeof *given);
  status st = comm_agree(p->ranks, given != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
#pragma omp parallel for schedule(dynamic, 1024)
  for (local_index cell = 0; cell < count; cell++) {
    g->limit[cell] = kept != NULL ? model_step_allowed(m, cell) : model_step_wanted(m, cell, headroom);
    g->cost[cell] = model_update_cost(m, cell);
    if (kept != NULL) given[cell] = kept[cell].cluster;
  }
  lts_request request = p->stepping;
  request.of_cell = kept != NULL ? given : NULL;
  st = place_refusal(config, p, lts_cluster(&g->cells, &request, &m->clusters, err), err);
done:
  free(given);
  return st;
}

/* Free *kept after a failure too. */
static status find_steps(const node *config, const model_checkpoint *from, const mesh_slice *s, const slice_graph *g,
                         model *m, cell_steps **kept, error *err) {
  const lts_cells *cells = &g->cells;
  const bool continues = from != NULL && from->of_cell != NULL;
  m->orders = alloc_array(cells->count + cells->others.count, sizeof *m->orders);
  TRY(comm_agree(m->problem.ranks, m->orders != NULL ? OK : fail_memory(err), err));
  model_find_air(m);
  TRY(find_kept_steps(config, from, s, cells, m, kept, err));
  TRY(find_orders(config, s, cells, *kept, m, err));
  if (*kept != NULL && !continues) TRY(model_check_reused(config, s, m, *kept, err));
  TRY(find_clusters(config, g, *kept, m, err));
  return model_choose_starts(config, s, cells, *kept, continues, m, err);
}

/* Free *owners after a failure too. */
static status find_owners(const node *config, const model_checkpoint *from, const mesh_slice *s, model *m,
                          int32_t **owners, error *err) {
  slice_graph g = {0};
  cell_steps *kept = NULL;
  status st = make_graph(m, s, &g, err);
  if (st == OK) st = find_steps(config, from, s, &g, m, &kept, err);
  free(kept);
  free(g.limit);
  g.cells.limit = NULL;
  m->whole.imbalance = 1;
  if (st == OK && comm_size(m->problem.ranks) > 1) st = partition(&g.cells, m, owners, err);
  ghosts_free(&g.cells.others);
  free(g.cost);
  free(g.tied);
  free(g.neighbour_side);
  return st;
}

/* Replaces an array that has the cells of the slice by one that has those of the part, and its ghosts. */
static void *moved(const mesh_slice *s, const model *m, void *old, size_t bytes, status *st, error *err) {
  const comm *ranks = m->problem.ranks;
  const mesh *part = &m->mesh;
  if (old == NULL || *st != OK) return old;
  char *own = alloc_array(part->cell_count + part->ghost_count, bytes);
  *st = comm_agree(ranks, own != NULL ? OK : fail_memory(err), err);
  if (*st == OK) *st = runs_fetch(ranks, s->starts, old, bytes, part->id, part->cell_count, own, err);
  if (*st == OK) {
    *st = runs_fetch(ranks, s->starts, old, bytes, part->id + part->cell_count, part->ghost_count,
                     own + (size_t)part->cell_count * bytes, err);
  }
  free(old);
  return own;
}

static status move_steps(const mesh_slice *s, model *m, error *err) {
  status st = OK;
  m->clusters.of_cell = moved(s, m, m->clusters.of_cell, sizeof *m->clusters.of_cell, &st, err);
  m->clusters.start = moved(s, m, m->clusters.start, sizeof *m->clusters.start, &st, err);
  m->problem.orders = m->orders = moved(s, m, m->orders, sizeof *m->orders, &st, err);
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
