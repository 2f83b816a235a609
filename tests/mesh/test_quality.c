/* Measures of cells, against shapes whose figures are known. */
#include "support.h"

#include "mesh/box.h"
#include "mesh/quality.h"

#include <math.h>

Test(quality, is_1_for_a_regular_tetrahedron) {
  double vertices[4][3] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
  local_index cells[1][4] = {{0, 1, 2, 3}};
  const mesh m = {.cell_count = 1, .vertex_count = 4, .vertices = vertices, .cells = cells};
  const mesh_quality q = mesh_measure_quality(NULL, &m, NULL);
  cr_assert_float_eq(q.worst, 1, 1e-12);
  cr_assert_float_eq(q.smallest_angle, 70.5288, 1e-4);
}

Test(quality, finds_the_slivers_of_a_crushed_cube) {
  mesh m;
  assert_ok(mesh_cube(2, 600, BOUNDARY_ABSORBING, &m, &err));
  mesh_quality q = mesh_measure_quality(NULL, &m, NULL);
  cr_assert_float_eq(q.mean, 2 - M_SQRT2, 1e-8);
  cr_assert_float_eq(q.smallest_angle, 45, 1e-9);
  cr_assert_eq(q.slivers, 0);
  cr_assert_float_eq(mesh_longest_edge(&m, 17), 300 * sqrt(3), 1e-9);
  for (local_index v = 0; v < m.vertex_count; v++) m.vertices[v][2] = fmin(m.vertices[v][2], 301);
  q = mesh_measure_quality(NULL, &m, NULL);
  cr_assert_eq(q.slivers, 24);
  cr_assert(q.worst < 0.01 && q.worst_at[2] > 300);
  mesh_free(&m);
}
