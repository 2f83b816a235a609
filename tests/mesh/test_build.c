#include "support.h"

#include "mesh/box.h"
#include "mesh/build.h"
#include "mesh/periodic.h"

#include <math.h>
#include <string.h>

static const double POINTS[][3] = {{0, 0, 0}, {2, 0, 0}, {0, 3, 0},   {0, 0, 6},       {0, 0, -1},
                                   {1, 1, 9}, {1, 1, 0}, {NAN, 0, 1}, {1, 1, INFINITY}};

static status connect_cells(mesh *m, local_index count, const local_index (*cells)[4]) {
  mesh_free(m);
  assert_ok(mesh_allocate(m, count, sizeof POINTS / sizeof *POINTS, &err));
  memcpy(m->vertices, POINTS, sizeof POINTS);
  memcpy(m->cells, cells, (size_t)count * sizeof *cells);
  return mesh_connect(m, &err);
}

#define CONNECT(m, count, ...) connect_cells((m), (count), (const local_index[][4]){__VA_ARGS__})

Test(geometry, matches_a_right_angled_corner_at_map_coordinates) {
  mesh m = {0};
  assert_ok(CONNECT(&m, 1, {3, 1, 0, 2}));
  for (int k = 0; k < 4; k++) m.vertices[k][1] += 6.7e6;
  const cell_geometry g = mesh_cell_geometry(&m, 0);
  const double areas[4] = {sqrt(9 * 9 + 6 * 6 + 3 * 3), 9, 6, 3};
  cr_assert_float_eq(g.volume, 6, 1e-14);
  cr_assert_float_eq(g.inradius, 3 * 6 / (areas[0] + 18), 1e-14);
  for (int f = 0; f < 4; f++) cr_assert_float_eq(g.area_over_volume[f], areas[f] / 6, 1e-14);
  for (int axis = 0; axis < 3; axis++) {
    cr_assert_float_eq(g.normal[axis + 1][axis], -1, 1e-14);
    cr_assert_float_eq(g.normal[0][axis], areas[axis + 1] / areas[0], 1e-14);
    cr_assert_float_eq(g.gradient[axis + 1][axis], 1 / POINTS[axis + 1][axis], 1e-14);
  }
  double center[3];
  mesh_cell_center(&m, 0, center);
  cr_assert(center[0] == 0.5 && center[1] == 6700000.75 && center[2] == 1.5);
  mesh_free(&m);
}

Test(connect, sorts_vertices_and_pairs_faces_in_either_orientation) {
  mesh m = {0};
  assert_ok(CONNECT(&m, 2, {3, 1, 0, 2}, {2, 4, 0, 1}));
  cr_assert_arr_eq(m.cells, ((local_index[]){0, 1, 2, 3, 0, 1, 2, 4}), 2 * sizeof *m.cells);
  cr_assert_arr_eq(m.neighbour_side, ((local_index[]){-1, -1, -1, 7, -1, -1, -1, 3}), 2 * sizeof *m.neighbour_side);
  mesh_free(&m);
}

Test(connect, refuses_broken_cells_and_says_where) {
  mesh m = {0};
  assert_refused(CONNECT(&m, 1, {0, 1, 2, 6}), "(0.75, 1, 0) is flat");
  assert_refused(CONNECT(&m, 1, {0, 1, 1, 3}), "is flat");
  assert_refused(CONNECT(&m, 1, {0, 1, 2, 7}), "(nan, 0, 1), which is not finite");
  assert_refused(CONNECT(&m, 1, {0, 1, 2, 8}), "not finite");
  assert_refused(CONNECT(&m, 1, {0, 1, 2, 9}), "names vertex 9");
  assert_refused(CONNECT(&m, 1, {0, 1, 2, -1}), "names vertex -1");
  assert_refused(CONNECT(&m, 3, {0, 1, 2, 3}, {0, 1, 2, 4}, {0, 1, 2, 5}), "1, 0) is shared by more than two");
  assert_refused(CONNECT(&m, 2, {0, 1, 2, 3}, {0, 1, 2, 5}), "overlap");
  assert_refused(CONNECT(&m, 2, {0, 1, 2, 3}, {3, 2, 1, 0}), "overlap");
  assert_refused(CONNECT(&m, 0, {0}), "no cells");
  mesh_free(&m);
}

/* A cube with its vertices numbered at random, at map coordinates, and with its outer faces periodic but not joined. */
static mesh shuffled_cube(int bricks, uint64_t seed) {
  mesh cube, m;
  assert_ok(mesh_cube(bricks, 1000, BOUNDARY_ABSORBING, &cube, &err));
  assert_ok(mesh_allocate(&m, cube.cell_count, cube.vertex_count, &err));
  local_index number[125] = {0};
  for (local_index v = 0; v < m.vertex_count; v++) {
    const local_index other = (local_index)(random_unit(&seed) * (v + 1));
    number[v] = number[other];
    number[other] = v;
  }
  for (local_index v = 0; v < m.vertex_count; v++)
    for (int axis = 0; axis < 3; axis++)
      m.vertices[number[v]][axis] = cube.vertices[v][axis] + 3.3e6 * axis + 1e-8 * random_unit(&seed);
  for (local_index cell = 0; cell < m.cell_count; cell++)
    for (int k = 0; k < 4; k++) m.cells[cell][k] = number[cube.cells[cell][k]];
  assert_ok(mesh_connect(&m, &err));
  for (local_index cell = 0; cell < m.cell_count; cell++)
    for (int f = 0; f < 4; f++)
      if (m.neighbour_side[cell][f] == NO_SIDE) m.boundary[cell][f] = BOUNDARY_PERIODIC;
  mesh_free(&cube);
  return m;
}

Test(periodic, agrees_across_seams_for_any_numbering) {
  for (int trial = 0; trial < 40; trial++) {
    const int bricks = 1 + trial % 4;
    mesh m = shuffled_cube(bricks, (uint64_t)trial);
    assert_ok(mesh_join_periodic(&m, &err));
    cr_assert_eq(count_sides(&m, BOUNDARY_PERIODIC), 12 * bricks * bricks);
    assert_neighbours_agree(&m);
    mesh_free(&m);
  }
}

Test(periodic, refuses_sides_that_differ) {
  for (int axis = 0; axis < 2; axis++) {
    mesh m = shuffled_cube(2, 1);
    for (local_index v = 0; v < m.vertex_count; v++) {
      double *p = m.vertices[v];
      if (p[0] < 1 && fabs(p[1] - 3300500) < 1 && fabs(p[2] - 6600500) < 1) p[axis] += 0.1;
    }
    assert_refused(mesh_join_periodic(&m, &err), axis == 0 ? "must be flat" : "has no partner at x = 1000");
    mesh_free(&m);
  }
}

Test(valid, notices_each_kind_of_damage) {
  for (int damage = 0; damage < 6; damage++) {
    mesh m;
    assert_ok(mesh_cube(2, 1, BOUNDARY_PERIODIC, &m, &err));
    cr_assert(mesh_is_valid(&m));
    const local_index first = m.cells[0][0];
    switch (damage) {
    case 0: m.neighbour_side[0][1] = NO_SIDE; break;
    case 1: m.neighbour_side[0][1] = m.neighbour_side[0][2]; break;
    case 2: m.boundary[0][1] = BOUNDARY_ABSORBING; break;
    case 3: m.cells[0][0] = m.vertex_count; break;
    case 4: m.vertices[0][0] -= 0.01; break;
    default: m.cells[0][0] = m.cells[0][1], m.cells[0][1] = first;
    }
    cr_assert_not(mesh_is_valid(&m), "damage %d", damage);
    mesh_free(&m);
  }
}
