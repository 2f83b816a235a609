/* The earliest time at which a wave can go from a source or a fault to an absorbing face and on to a receiver. */
#include "setup/points_draft.h"

#include "base/alloc.h"
#include "base/vector.h"
#include "mesh/triangles.h"
#include "physics/material.h"

#include <stdlib.h>

/* A face is cut into four this many times. */
enum { SPLITS = 8 };

/* A pulse begins when it has released this share. */
static const double ONSET = 1e-3;

typedef struct echo_search {
  triangle_tree sources, receivers;
  bounds faults;   /* Empty if there are none. */
  double shortest; /* The path so far. */
} echo_search;

/* Collective. */
static bounds bounds_of_faults(const model *m) {
  bounds box = bounds_empty();
  for (local_index side = 0; side < CELL_FACES * m->mesh.cell_count; side++) {
    if (!boundary_is_fault(mesh_boundary(&m->mesh, side))) continue;
    const triangle face = triangle_of_side(&m->mesh, side);
    for (int k = 0; k < 3; k++) bounds_add(&box, face.corner[k]);
  }
  bounds_join_ranks(m->problem.ranks, &box);
  return box;
}

/* The length of the shortest path by a point, or `limit` if that is less. */
static double path_by(const echo_search *s, const double at[3], double limit) {
  const double there = triangle_tree_distance(&s->sources, at, fmin(limit, bounds_distance(&s->faults, at)));
  return there + triangle_tree_distance(&s->receivers, at, limit - there);
}

/* No path by a triangle is shorter than that by its centre, less twice its radius; and no part of it has a lower bound.
 * So the result does not depend on the order of the faces. */
static void search(echo_search *s, const triangle *t, int splits) {
  double center[3], radius = 0;
  for (int d = 0; d < 3; d++) center[d] = (t->corner[0][d] + t->corner[1][d] + t->corner[2][d]) / 3;
  for (int k = 0; k < 3; k++) radius = fmax(radius, vector_distance(t->corner[k], center));
  const double too_long = (1 + 1e-6) * (s->shortest + 2 * radius); /* Even after rounding. */
  const double bound = path_by(s, center, too_long) - 2 * radius;
  if (bound >= s->shortest || s->shortest <= 0) return;
  if (splits == 0) s->shortest = bound;
  for (int part = 0; part < 4 && splits > 0; part++) {
    triangle quarter;
    for (int k = 0; k < 3; k++) {
      const double *other = t->corner[part < 3 ? part : (k + 1) % 3];
      for (int d = 0; d < 3; d++) quarter.corner[k][d] = (t->corner[k][d] + other[d]) / 2;
    }
    search(s, &quarter, splits - 1);
  }
}

static status find_shortest_path(const receiver_list *receivers, const model *m, double *out, error *err) {
  const model_event *event = &m->points.event;
  echo_search s = {.faults = bounds_of_faults(m), .shortest = INFINITY};
  triangle *points = alloc_array(event->shown_count + receivers->count, sizeof *points);
  if (points == NULL) return fail_memory(err);
  for (int64_t i = 0; i < event->shown_count; i++) points[i] = triangle_of_point(event->shown[i]);
  for (int64_t i = 0; i < receivers->count; i++)
    points[event->shown_count + i] = triangle_of_point(receivers->points[i].position);
  status st = triangle_tree_create(points, event->shown_count, &s.sources, err);
  if (st == OK) st = triangle_tree_create(points + event->shown_count, receivers->count, &s.receivers, err);
  for (local_index side = 0; side < CELL_FACES * m->mesh.cell_count && st == OK; side++) {
    if (mesh_boundary(&m->mesh, side) != BOUNDARY_ABSORBING) continue;
    const triangle face = triangle_of_side(&m->mesh, side);
    search(&s, &face, SPLITS);
  }
  *out = fmax(0, s.shortest);
  triangle_tree_free(&s.sources);
  triangle_tree_free(&s.receivers);
  free(points);
  return st;
}

static double first_onset(const model *m) {
  double first = INFINITY, span[2];
  for (const point_source *s = m->points.sources; s < m->points.sources + m->points.source_count; s++) {
    if (time_function_start(&s->time_function) >= first) continue;
    time_function_span(&s->time_function, ONSET, span);
    first = fmin(first, span[0]);
  }
  return fmax(0, comm_reduce_real(m->problem.ranks, COMM_MIN, first));
}

status points_find_echo(const receiver_list *receivers, model *m, error *err) {
  const comm *ranks = m->problem.ranks;
  m->points.echo_time = NAN;
  const bool has_faults = m->faults.count > 0;
  if (padding_exists(&m->meshing.padding) || (m->whole.sources == 0 && !has_faults) || receivers->count == 0) return OK;
  double path = 0, fastest = 0;
  TRY(comm_agree(ranks, find_shortest_path(receivers, m, &path, err), err));
  for (local_index cell = 0; cell < m->mesh.cell_count; cell++)
    fastest = fmax(fastest, material_vp(&m->materials.of_cell[cell]));
  path = comm_reduce_real(ranks, COMM_MIN, path);
  fastest = comm_reduce_real(ranks, COMM_MAX, fastest);
  const double onset = has_faults ? 0 : first_onset(m);
  if (isfinite(path)) m->points.echo_time = clock_time(&m->clock, onset + path / fastest);
  return OK;
}
