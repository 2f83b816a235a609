#include "solver/problem.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "solver/attenuation.h"
#include "solver/material.h"
#include "solver/stable_step.h"

#include <stdlib.h>

/* In elastic updates. They are fixed, so that a config has the same clusters on every machine and back end; a tick's
 * lies between its cost on a CPU and on a GPU. */
static const float fluid_cost = 0.35F, anisotropic_cost = 1.2F;
static const float solid_memory_cost = 0.8F, fluid_memory_cost = 0.15F;
static const double tick_cost = 30;

float problem_update_cost(const material *m) {
  if (material_kind(m) == CELL_ACOUSTIC) return fluid_cost + (material_attenuates(m) ? fluid_memory_cost : 0);
  return (m->stiffness != NULL ? anisotropic_cost : 1) + (material_attenuates(m) ? solid_memory_cost : 0);
}

cell_kind problem_cell_kind(const problem *p, local_index cell) {
  if (material_kind(&p->materials[cell]) == CELL_ACOUSTIC) return CELL_ACOUSTIC;
  bool general = p->materials[cell].stiffness != NULL;
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index neighbour_side = p->mesh->neighbour_side[cell][face];
    general |= neighbour_side != NO_SIDE && p->materials[neighbour_side / CELL_FACES].stiffness != NULL;
  }
  return general ? CELL_ANISOTROPIC : CELL_ELASTIC;
}

double problem_tick_cost(void) { return tick_cost; }

static int compare_cells(const void *a, const void *b) { return *(const local_index *)a - *(const local_index *)b; }

int64_t problem_find_compensated(const problem *p, local_index cell) {
  if (p->compensated_count == 0) return -1;
  const local_index *found = bsearch(&cell, p->compensated, (size_t)p->compensated_count, sizeof cell, compare_cells);
  return found != NULL ? found - p->compensated : -1;
}

int64_t problem_sample_count(const problem *p) {
  return p->receiver_count > 0 ? samples_up_to(p->sample_interval, p->end_time) : 0;
}

double problem_safe_cfl(int order) {
  static const double stable[MAX_ORDER + 1] = {[MIN_ORDER] = 0.48, 0.48, 0.46, 0.42, 0.38, 0.35};
  return order >= MIN_ORDER && order <= MAX_ORDER ? stable[order] : stable[MAX_ORDER];
}

double step_limit_of(int order, double cfl, const cell_geometry *g, const material *m) {
  if (cfl == 0 && m->stiffness == NULL) return stable_step(order, g, material_vp(m), sqrt(m->mu / m->rho));
  return (cfl > 0 ? cfl : problem_safe_cfl(order)) * 2 * g->inradius / material_vp(m) / (2 * order - 1);
}

double problem_step_limit(const problem *p, local_index cell) {
  const cell_geometry g = mesh_cell_geometry(p->mesh, cell);
  return step_limit_of(p->order, p->cfl, &g, &p->materials[cell]);
}

status problem_clusters(const problem *p, lts_clusters *out, error *err) {
  const local_index count = p->mesh->cell_count;
  double *limit = alloc_array(count, sizeof *limit);
  float *cost = alloc_array(count, sizeof *cost);
  status st = limit != NULL && cost != NULL ? OK : fail_memory(err);
  if (st == OK) {
#pragma omp parallel for
    for (local_index cell = 0; cell < count; cell++) {
      limit[cell] = problem_step_limit(p, cell);
      cost[cell] = problem_update_cost(&p->materials[cell]);
    }
    const lts_cells cells = {count, limit, p->mesh->neighbour_side[0], cost, tick_cost, p->end_time, {0}};
    st = lts_cluster(&cells, &p->stepping, out, err);
  }
  free(limit);
  free(cost);
  return st;
}

/* The margin keeps the last sample where end_time is a multiple of the interval but for rounding. */
int64_t samples_up_to(double interval, double end_time) { return (int64_t)(end_time / interval + 1e-9) + 1; }

/* It counts down from a bound, so that it compares the very products that give samples their times. */
static int64_t count_before(double start, double interval, double time) {
  int64_t count = (int64_t)(fmax(0, time - start) / interval) + 2;
  while (count > 0 && start + (double)(count - 1) * interval >= time) count--;
  return count;
}

int64_t samples_before(double interval, int64_t tick, double dt) {
  return count_before(0, interval, (double)tick * dt);
}

int64_t survey_samples_up_to(const survey *s, double end_time) {
  return samples_up_to(s->interval, end_time - s->start);
}

int64_t survey_samples_before(const survey *s, int64_t tick, double dt) {
  return count_before(s->start, s->interval, (double)tick * dt);
}
