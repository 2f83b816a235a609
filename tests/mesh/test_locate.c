#include "support.h"

#include "mesh/box.h"
#include "mesh/curve.h"
#include "mesh/locate.h"

#include <math.h>

enum { BRICKS = 8, CELLS = 6 * BRICKS * BRICKS * BRICKS };

/* Bricks from 0.4 m to 1 km, sheared so that no side is square to an axis, at UTM coordinates. */
static mesh graded_mesh(void) {
  double planes[BRICKS + 1];
  for (int i = 0; i <= BRICKS; i++) planes[i] = 0.2 * pow(3.1, i);
  box_grid grid = {.bricks = {BRICKS, BRICKS, BRICKS}, .planes = {planes, planes, planes}};
  for (int side = 0; side < BOX_SIDES; side++) grid.sides[side] = BOUNDARY_ABSORBING;
  mesh m;
  assert_ok(mesh_box(&grid, &m, &err));
  for (local_index v = 0; v < m.vertex_count; v++) {
    double *p = m.vertices[v];
    p[2] += 0.3 * p[0] + 0.1 * p[1];
    p[1] += 0.2 * p[0] + 6671234.567;
    p[0] += 0.1 * p[2] + 385432.1;
  }
  return m;
}

Test(locator, finds_the_cell_and_weights_of_inner_points) {
  mesh m = graded_mesh();
  locator *l;
  assert_ok(locator_create(&m, NULL, &l, &err));
  uint64_t seed = 1;
  for (local_index cell = 0; cell < CELLS; cell++) {
    double weights[4] = {1}, position[3];
    for (int k = 1; k < 4; k++) weights[0] -= weights[k] = 0.01 + 0.3 * random_unit(&seed);
    mesh_cell_position(&m, cell, weights, position);
    mesh_point found;
    cr_assert(locator_find(l, position, &found) && found.cell == cell);
    for (int k = 0; k < 4; k++) cr_assert_float_eq(found.barycentric[k], weights[k], 1e-7);
  }
  locator_destroy(l);
  mesh_free(&m);
}

/* The first preferred cell, or else the first, that has all the vertices of `cell` in the set `corners`. */
static local_index owner(const mesh *m, const bool *preferred, local_index cell, int corners) {
  local_index first = -1;
  for (local_index other = 0; other < m->cell_count; other++) {
    int shared = 0;
    for (int k = 0; k < 16; k++) shared |= (m->cells[cell][k / 4] == m->cells[other][k % 4]) << k / 4;
    if ((shared & corners) != corners) continue;
    if (!preferred || preferred[other]) return other;
    if (first < 0) first = other;
  }
  return first;
}

Test(locator, gives_faces_edges_and_vertices_to_the_first_preferred_cell) {
  mesh m = graded_mesh();
  static bool flags[CELLS];
  uint64_t seed = 2;
  for (local_index cell = 0; cell < CELLS; cell++) flags[cell] = random_unit(&seed) < 0.2;
  for (int prefer = 0; prefer < 2; prefer++) {
    locator *l;
    assert_ok(locator_create(&m, prefer ? flags : NULL, &l, &err));
    for (local_index cell = prefer; cell < CELLS; cell += 5) {
      const int corners = 1 + (int)(14 * random_unit(&seed));
      double weights[4], position[3];
      for (int k = 0; k < 4; k++) weights[k] = (double)(corners >> k & 1) / __builtin_popcount((unsigned)corners);
      mesh_cell_position(&m, cell, weights, position);
      mesh_point found;
      cr_assert(locator_find(l, position, &found));
      cr_assert_eq(found.cell, owner(&m, prefer ? flags : NULL, cell, corners));
    }
    locator_destroy(l);
  }
  mesh_free(&m);
}

Test(locator, holds_outer_faces_and_nothing_a_tenth_of_a_millimetre_beyond) {
  mesh m = graded_mesh();
  locator *l;
  assert_ok(locator_create(&m, NULL, &l, &err));
  mesh_point found;
  for (local_index side = 0; side < 4 * CELLS; side++) {
    if (mesh_neighbour_side(&m, side) != NO_SIDE) continue;
    double position[3];
    mesh_side_center(&m, side, position);
    cr_assert(locator_find(l, position, &found) && found.cell == side / 4);
    const cell_geometry g = mesh_cell_geometry(&m, side / 4);
    for (int axis = 0; axis < 3; axis++) position[axis] += 1e-4 * g.normal[side % 4][axis];
    cr_assert_not(locator_find(l, position, &found));
  }
  for (local_index v = 0; v < m.vertex_count; v++) cr_assert(locator_find(l, m.vertices[v], &found));
  cr_assert_not(locator_find(l, (double[]){m.vertices[0][0], m.vertices[0][1], NAN}, &found));
  locator_destroy(l);
  mesh_free(&m);
}

Test(curve, walks_from_each_brick_to_a_neighbour) {
  mesh m;
  assert_ok(mesh_cube(BRICKS, BRICKS, BOUNDARY_ABSORBING, &m, &err));
  static uint64_t keys[CELLS];
  assert_ok(mesh_curve_keys(&m, keys, &err));
  static bounds visited[CELLS / 6];
  for (local_index cell = 0; cell < CELLS; cell++) {
    const uint64_t step = keys[cell] >> (63 - 9); /* Three bits for each of three halvings. */
    cr_assert(step < CELLS / 6 && step == keys[cell - cell % 6] >> (63 - 9));
    visited[step] = mesh_cell_bounds(&m, cell);
  }
  for (int step = 1; step < CELLS / 6; step++) {
    double distance = 0;
    for (int axis = 0; axis < 3; axis++) distance += fabs(visited[step].high[axis] - visited[step - 1].high[axis]);
    cr_assert_eq(distance, 1, "step %d", step);
  }
  mesh_free(&m);
}
