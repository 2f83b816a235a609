#include "solver/steps.h"

#include "base/alloc.h"
#include "solver/equation.h"
#include "solver/term.h"

#include <stdlib.h>

/* It lies between a tick's cost on a CPU and on a GPU. */
static const double tick_cost = 30;

static const equation *equation_of(const problem *p, const material *m) {
  return p->physics->equations[physics_equation_of(p->physics, m)];
}

float problem_update_cost(const problem *p, int order, const material *m) {
  static const float at_order[MAX_ORDER + 1] = {[MIN_ORDER] = 0.07F, 0.15F, 0.31F, 0.58F, 1, 1.55F};
  float cost = equation_of(p, m)->cost;
  for (const term *const *t = p->physics->terms; *t != NULL; t++) {
    if ((*t)->cost != NULL) cost += (*t)->cost(m);
  }
  return cost * (at_order[order] / at_order[p->order]);
}

double problem_tick_cost(void) { return tick_cost; }

double problem_safe_cfl(int order) {
  static const double stable[MAX_ORDER + 1] = {[MIN_ORDER] = 0.48, 0.48, 0.46, 0.42, 0.38, 0.35};
  return order >= MIN_ORDER && order <= MAX_ORDER ? stable[order] : stable[MAX_ORDER];
}

double step_limit_of(const problem *p, int order, double cfl, const cell_geometry *g, const material *m) {
  const equation *e = equation_of(p, m);
  const double courant = cfl > 0 ? cfl : problem_safe_cfl(order);
  const double stable = cfl == 0 && e->stable_step != NULL
                            ? e->stable_step(order, g, m)
                            : courant * 2 * g->inradius / e->fastest_speed(m) / (2 * order - 1);
  return p->max_dt > 0 && stable > p->max_dt ? p->max_dt : stable;
}

double problem_step_limit(const problem *p, local_index cell) {
  const cell_geometry g = mesh_cell_geometry(p->mesh, cell);
  return step_limit_of(p, problem_order_of(p, cell), p->cfl, &g, problem_material(p, cell));
}

status problem_clusters(const problem *p, lts_clusters *out, error *err) {
  const local_index count = p->mesh->cell_count;
  double *limit = alloc_array(count, sizeof *limit);
  float *cost = alloc_array(count, sizeof *cost);
  uint8_t *tied = alloc_array(count, sizeof *tied);
  status st = limit != NULL && cost != NULL && tied != NULL ? OK : fail_memory(err);
  if (st == OK) {
#pragma omp parallel for
    for (local_index cell = 0; cell < count; cell++) {
      limit[cell] = problem_step_limit(p, cell);
      cost[cell] = problem_update_cost(p, problem_order_of(p, cell), problem_material(p, cell));
      tied[cell] = mesh_fault_faces(p->mesh, cell);
    }
    const lts_cells cells = {count, limit, p->mesh->neighbour_side[0], cost, tick_cost, p->end_time, {0}, tied};
    st = lts_cluster(&cells, &p->stepping, out, err);
  }
  free(limit);
  free(cost);
  free(tied);
  return st;
}
