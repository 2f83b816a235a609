#include "plan/bottleneck.h"

#include "mesh/geometry.h"
#include "physics/material.h"
#include "solver/steps.h"

static bottleneck describe(const problem *p, local_index cell) {
  bottleneck b = {.cell = mesh_cell_id(p->mesh, cell),
                  .group = p->mesh->group[cell],
                  .limit = problem_step_limit(p, cell),
                  .inradius = mesh_cell_geometry(p->mesh, cell).inradius,
                  .longest_edge = mesh_longest_edge(p->mesh, cell),
                  .vp = material_vp(&p->materials[cell])};
  mesh_cell_center(p->mesh, cell, b.center);
  return b;
}

bottleneck bottleneck_find(const problem *p) {
  bottleneck b = {.cell = INT64_MAX, .limit = INFINITY};
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    if (problem_step_limit(p, cell) < b.limit) b = describe(p, cell);
  }
  const double least = comm_reduce_real(p->ranks, COMM_MIN, b.limit);
  const global_id first = comm_reduce_integer(p->ranks, COMM_MIN, b.limit == least ? b.cell : INT64_MAX);
  const int64_t owner = comm_reduce_integer(p->ranks, COMM_MAX, b.cell == first ? comm_rank(p->ranks) : 0);
  comm_broadcast(p->ranks, (int)owner, &b, sizeof b);
  int64_t like = 0;
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) like += problem_step_limit(p, cell) < 2 * least;
  b.like_cells = comm_reduce_integer(p->ranks, COMM_SUM, like);
  return b;
}
