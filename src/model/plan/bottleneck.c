#include "plan/bottleneck.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "physics/material.h"
#include "solver/steps.h"

#include <stdlib.h>

static bottleneck describe(const problem *p, local_index cell, double limit) {
  bottleneck b = {.cell = mesh_cell_id(p->mesh, cell),
                  .group = p->mesh->group[cell],
                  .limit = limit,
                  .inradius = mesh_cell_geometry(p->mesh, cell).inradius,
                  .longest_edge = mesh_longest_edge(p->mesh, cell),
                  .vp = material_vp(&p->materials[cell])};
  mesh_cell_center(p->mesh, cell, b.center);
  return b;
}

static bottleneck find(const problem *p, double *limits) {
  const local_index count = p->mesh->cell_count;
#pragma omp parallel for schedule(dynamic, 1024)
  for (local_index cell = 0; cell < count; cell++) limits[cell] = problem_step_limit(p, cell);
  bottleneck b = {.cell = INT64_MAX, .limit = INFINITY};
  for (local_index cell = 0; cell < count; cell++) {
    if (limits[cell] < b.limit) b = describe(p, cell, limits[cell]);
  }
  comm_take_least(p->ranks, b.limit, b.cell, &b, sizeof b);
  for (local_index cell = 0; cell < count; cell++) b.like_cells += limits[cell] < 2 * b.limit;
  b.like_cells = comm_reduce_integer(p->ranks, COMM_SUM, b.like_cells);
  return b;
}

status bottleneck_find(const problem *p, bottleneck *out, error *err) {
  double *limits = alloc_array(p->mesh->cell_count, sizeof *limits);
  const status st = comm_agree(p->ranks, limits != NULL ? OK : fail_memory(err), err);
  if (st == OK) *out = find(p, limits);
  free(limits);
  return st;
}
