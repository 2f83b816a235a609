#include "plan/forecast.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/cost.h"
#include "lts/schedule.h"
#include "lts/starts.h"
#include "mesh/partition.h"
#include "setup/ending.h"
#include "setup/orders.h"
#include "setup/steps.h"
#include "solver/footprint.h"
#include "solver/steps.h"

#include <omp.h>
#include <stdlib.h>

/* Enough cells to leave the caches, or to fill a card. */
enum { PROXY_CELLS_PER_THREAD = 8000, MOST_PROXY_CELLS = 200000, FEWEST_PROXY_STEPS = 2, MOST_PROXY_STEPS = 40 };
static const double PROXY_SHARE = 0.01; /* Of the run's own work. */
static const double A_WHILE = 10;       /* In s. */

typedef struct part_size {
  int64_t cells;
  double bytes;
} part_size;

static status cut(const model *m, int32_t *part_of, forecast *f, error *err) {
  const problem *p = &m->problem;
  const local_index count = p->mesh->cell_count;
  float *cost = alloc_array(count, sizeof *cost);
  if (cost == NULL) return fail_memory(err);
  for (local_index cell = 0; cell < count; cell++) cost[cell] = model_update_cost(m, cell);
  const lts_cells cells = {
      .count = count, .neighbour_side = p->mesh->neighbour_side[0], .cost = cost, .duration = model_least_duration(m)};
  status st = partition_cells(&cells, p->clusters, f->parts, part_of, err);
  if (st == OK) st = partition_imbalance(&cells, p->clusters, f->parts, part_of, &f->imbalance, err);
  free(cost);
  return st;
}

/* The arrays of the mesh and the materials, and the solver's order of the cells. */
double forecast_mesh_bytes(double vertices_per_cell) {
  const problem *p = NULL; /* For the sizes alone. */
  const mesh *m = NULL;
  const size_t each = sizeof *m->cells + sizeof *m->group + sizeof *m->neighbour_side + sizeof *m->boundary +
                      sizeof *m->id + sizeof *p->materials + sizeof(cell_steps) + 2 * sizeof(local_index);
  return (double)each + (double)sizeof *m->vertices * vertices_per_cell;
}

/* That of one update, with what its faces with other clusters and orders add. */
static double full_cost(const model *m, local_index cell) {
  const problem *p = &m->problem;
  const lts_clusters *c = p->clusters;
  double factor = 1;
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index side = p->mesh->neighbour_side[cell][face];
    if (side == NO_SIDE) continue;
    if (c->of_cell[side / CELL_FACES] < c->of_cell[cell]) factor += cost_of_border(c->rate);
    if (problem_order_of(p, side / CELL_FACES) != problem_order_of(p, cell)) factor += CONVERSION_COST;
  }
  return factor * model_update_cost(m, cell);
}

static void add_up(const model *m, const double *cell_bytes, const int32_t *part_of, part_size *sizes, forecast *f) {
  const problem *p = &m->problem;
  const lts_clusters *c = p->clusters;
  const int64_t ticks = lts_sync_tick(c, p->end_time);
  double updates = 0, bytes = 0, most_bytes = 0;
  int64_t most_cells = 0;
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    part_size *part = &sizes[part_of == NULL ? 0 : part_of[cell]];
    const double own = cell_bytes[cell];
    bytes += own;
    part->bytes += own;
    most_bytes = fmax(most_bytes, part->bytes);
    most_cells = max_int64(most_cells, ++part->cells);
    updates += full_cost(m, cell) * (double)lts_steps_between(c, c->of_cell[cell], lts_start(c, cell), ticks);
  }
  const double each = forecast_mesh_bytes(p->mesh->vertex_count / fmax(1, p->mesh->cell_count));
  f->most_cells = comm_reduce_integer(p->ranks, COMM_MAX, most_cells);
  f->solver_bytes = comm_reduce_real(p->ranks, COMM_SUM, bytes);
  f->most_solver_bytes = comm_reduce_real(p->ranks, COMM_MAX, most_bytes);
  f->mesh_bytes = comm_reduce_real(p->ranks, COMM_SUM, each * p->mesh->cell_count);
  f->most_mesh_bytes = comm_reduce_real(p->ranks, COMM_MAX, each * (double)most_cells);
  f->updates = comm_reduce_real(p->ranks, COMM_SUM, updates) / f->parts * f->imbalance;
}

status forecast_count(const model *m, int parts, forecast *out, error *err) {
  const problem *p = &m->problem;
  const bool is_cut = parts == comm_size(p->ranks);
  *out = (forecast){.parts = parts, .imbalance = m->whole.imbalance};
  footprint memory = {0};
  part_size *sizes = alloc_array(parts, sizeof *sizes);
  int32_t *part_of = is_cut ? NULL : alloc_array(p->mesh->cell_count, sizeof *part_of);
  status st = sizes != NULL && (is_cut || part_of != NULL) ? footprint_find(p, &memory, err) : fail_memory(err);
  if (st == OK && !is_cut) st = cut(m, part_of, out, err);
  double *bytes = NULL;
  if (st == OK) st = footprint_of_cells(&memory, part_of, &bytes, err);
  st = comm_agree(p->ranks, st, err);
  if (st == OK) add_up(m, bytes, part_of, sizes, out);
  out->on_gpu = memory.on_gpu;
  free(bytes);
  free(part_of);
  free(sizes);
  return st;
}

/* Besides the solver's, there is one snapshot of each series that is being written. */
snapshot_memory forecast_snapshots(const model *m, const forecast *f, bool on_gpus) {
  const problem *p = &m->problem;
  const int ranks = comm_size(p->ranks);
  const footprint setting = {.problem = p, .clusters = p->clusters, .on_gpu = on_gpus};
  const sampler_footprint own = footprint_of_samplers(&setting, f->solver_bytes / ranks, f->parts / ranks);
  double bytes[] = {sampler_host_bytes(own) + own.sample_bytes, on_gpus ? own.list_bytes + own.reading_bytes : 0};
  comm_reduce_reals(p->ranks, COMM_SUM, bytes, COUNT_OF(bytes));
  return (snapshot_memory){bytes[0], bytes[1]};
}

status forecast_time(const model *m, forecast *f, error *err) {
  const problem *p = &m->problem;
  const comm alone = {.size = 1, .node_rank = comm_node_rank(p->ranks), .node_size = comm_node_size(p->ranks)};
  const double enough = f->on_gpu ? MOST_PROXY_CELLS : (double)PROXY_CELLS_PER_THREAD * omp_get_max_threads();
  const double cells = fmin(fmin(enough, MOST_PROXY_CELLS), (double)f->most_cells);
  const double steps = clamp_real(PROXY_SHARE * f->updates / cells, FEWEST_PROXY_STEPS, MOST_PROXY_STEPS);
  const bool lossy = m->attenuation.mechanisms > 0;
  const double cost = problem_update_cost(p, p->order, &(material){.mu = 1, .qp = lossy, .qs = lossy});
  proxy_request request = {.ranks = &alone,
                           .order = p->order,
                           .precision = p->precision,
                           .backend = p->backend,
                           .medium = lossy ? PROXY_VISCOELASTIC : PROXY_ELASTIC,
                           .elements = (int64_t)cells,
                           .steps = (int64_t)steps,
                           .plain_launches = p->plain_launches};
  TRY(comm_agree(p->ranks, proxy_run(&request, &f->proxy, err), err));
  f->proxy.us_per_update = comm_reduce_real(p->ranks, COMM_MAX, f->proxy.us_per_update);
  f->seconds = 1e-6 * f->proxy.us_per_update * f->updates / cost;
  if (p->precision == PRECISION_SINGLE || f->seconds < A_WHILE) return OK;
  proxy_result single = {0};
  request.precision = PRECISION_SINGLE;
  TRY(comm_agree(p->ranks, proxy_run(&request, &single, err), err));
  f->single_seconds = 1e-6 * comm_reduce_real(p->ranks, COMM_MAX, single.us_per_update) * f->updates / cost;
  return OK;
}
