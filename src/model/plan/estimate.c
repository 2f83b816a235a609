#include "plan/estimate.h"

#include "base/alloc.h"
#include "lts/schedule.h"
#include "lts/starts.h"
#include "mesh/build.h"
#include "mesh/partition.h"
#include "setup/ending.h"
#include "setup/orders.h"
#include "setup/starts.h"
#include "solver/footprint.h"
#include "solver/steps.h"

#include <stdlib.h>
#include <string.h>

/* Of a large mesh. */
static const double VERTICES_PER_CELL = 0.18;

/* The sample as a problem. Each cell is its own neighbour, so that its faces count as inner ones. */
typedef struct sampled_problem {
  problem problem;
  mesh mesh;
  material *materials;
  uint8_t *orders;
  double *limit;
  float *cost; /* Of all that a cell stands for. */
} sampled_problem;

static material material_of(const model *m, const mesh *cells, local_index cell, double depth) {
  double center[3];
  mesh_cell_center(cells, cell, center);
  const double z = center[2];
  padding_clamp(&m->meshing.sample_padding, center);
  material stuff = model_material_at(m, cells->group[cell], center, depth + z - center[2]);
  if (m->attenuation.mechanisms == 0) stuff.qp = stuff.qs = 0;
  return stuff;
}

static status make_problem(const model *m, sampled_problem *s, error *err) {
  const mesh_sample *sample = &m->meshing.sample;
  const local_index count = (local_index)sample->count;
  mesh *cells = &s->mesh;
  const status st = mesh_allocate_rows(cells, count, 4 * count, err);
  cells->neighbour_side = alloc_array(count, sizeof *cells->neighbour_side);
  s->materials = alloc_array(count, sizeof *s->materials);
  s->orders = alloc_array(count, sizeof *s->orders);
  s->limit = alloc_array(count, sizeof *s->limit);
  s->cost = alloc_array(count, sizeof *s->cost);
  if (st != OK || !cells->neighbour_side || !s->materials || !s->orders || !s->limit || !s->cost)
    return fail_memory(err);
  s->problem = m->problem;
  s->problem.mesh = cells;
  s->problem.materials = s->materials;
  s->problem.orders = s->orders;
  s->problem.lower_orders = m->order_rule.allowed;
  s->problem.face_group_count = 0;
  for (const term *const *t = s->problem.physics->terms; *t != NULL; t++) {
    if ((*t)->entries_of_material == NULL) problem_use_term(&s->problem, *t, NULL); /* Its data is of other cells. */
  }
  for (local_index cell = 0; cell < count; cell++) {
    const sampled_cell *drawn = &sample->cells[cell];
    cells->group[cell] = drawn->group;
    for (int k = 0; k < 4; k++) {
      cells->cells[cell][k] = cells->neighbour_side[cell][k] = 4 * cell + k;
      memcpy(cells->vertices[4 * cell + k], drawn->corner[k], sizeof *drawn->corner);
    }
    s->materials[cell] = material_of(m, cells, cell, drawn->depth);
  }
  TRY(model_choose_sample_orders(m, &s->problem, s->orders, err));
  for (local_index cell = 0; cell < count; cell++) {
    s->limit[cell] = problem_step_limit(&s->problem, cell);
    s->cost[cell] =
        (float)(sample->cells[cell].weight * problem_update_cost(&s->problem, s->orders[cell], &s->materials[cell]));
  }
  return OK;
}

static void add_up(const model *m, const sampled_problem *s, const double *bytes, estimate *e, forecast *f) {
  lts_clusters *c = &e->clusters;
  const int64_t ticks = lts_sync_tick(c, m->problem.end_time);
  double cells[LTS_MAX_CLUSTERS] = {0}, updates = 0, started = 0, smallest = INFINITY;
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++) {
    const double weight = m->meshing.sample.cells[cell].weight, period = (double)c->period[c->of_cell[cell]];
    cells[c->of_cell[cell]] += weight;
    const double steps = (double)lts_steps_between(c, c->of_cell[cell], lts_start(c, cell), ticks);
    updates += weight / period;
    started += weight * steps;
    if (s->orders[cell] < m->problem.order) e->lower_cells += weight;
    smallest = fmin(smallest, s->limit[cell]);
    if (material_is_fluid(&s->materials[cell])) e->fluid_cells += weight;
    if (padding_holds(&m->meshing.sample_padding, &s->mesh, cell)) e->padding_cells += weight;
    f->solver_bytes += weight * bytes[cell];
    f->updates += s->cost[cell] * steps;
  }
  for (int k = 0; k < c->count; k++) c->cells[k] = llround(cells[k]);
  e->started_share = started / (updates * (double)ticks);
  c->speedup = e->cells / updates * (c->dt / smallest);
  const double share = f->imbalance / f->parts;
  f->mesh_bytes = e->cells * forecast_mesh_bytes(VERTICES_PER_CELL);
  f->most_cells = llround(share * e->cells);
  f->most_solver_bytes = share * f->solver_bytes;
  f->most_mesh_bytes = share * f->mesh_bytes;
  f->updates *= share;
}

static status cluster_sample(const model *m, sampled_problem *s, estimate *out, error *err) {
  TRY(make_problem(m, s, err));
  const lts_cells cells = {s->mesh.cell_count,
                           s->limit,
                           s->mesh.neighbour_side[0],
                           s->cost,
                           problem_tick_cost(),
                           model_least_duration(m),
                           {0},
                           NULL};
  s->problem.clusters = &out->clusters;
  TRY(lts_cluster(&cells, &m->problem.stepping, &out->clusters, err));
  return model_start_sample(m, &s->problem, &cells, &out->clusters, err);
}

status estimate_run(const model *m, int parts, estimate *out, forecast *f, error *err) {
  *out = (estimate){.cells = m->meshing.sample.total};
  *f = (forecast){.parts = parts, .imbalance = parts > 1 ? 1 + 1e-3 * ALLOWED_EXCESS : 1};
  sampled_problem s = {0};
  footprint memory = {0};
  status st = cluster_sample(m, &s, out, err);
  if (st == OK) st = footprint_find(&s.problem, &memory, err);
  double *bytes = NULL;
  if (st == OK) st = footprint_of_cells(&memory, NULL, &bytes, err);
  if (st == OK) add_up(m, &s, bytes, out, f);
  f->on_gpu = memory.on_gpu;
  free(bytes);
  free(out->clusters.of_cell);
  free(out->clusters.start);
  out->clusters.of_cell = NULL;
  out->clusters.start = NULL;
  mesh_free(&s.mesh);
  free(s.materials);
  free(s.orders);
  free(s.limit);
  free(s.cost);
  return st;
}
