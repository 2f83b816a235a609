#include "support.h"

#include "mesh/box.h"

#include <math.h>

Test(box, gives_each_side_its_boundary) {
  const double planes[] = {-1, 0, 2, 5};
  for (int free_side = 0; free_side < BOX_SIDES; free_side++) {
    box_grid grid = {.bricks = {1, 2, 3}, .planes = {planes, planes, planes}};
    for (int side = 0; side < BOX_SIDES; side++)
      grid.sides[side] = side == free_side ? BOUNDARY_FREE_SURFACE : BOUNDARY_ABSORBING;
    mesh m;
    assert_ok(mesh_box(&grid, &m, &err));
    assert_neighbours_agree(&m);
    cr_assert_float_eq(total_volume(&m), 1 * 3 * 6, 1e-12);
    const int axis = free_side / 2;
    cr_assert_eq(count_sides(&m, BOUNDARY_FREE_SURFACE), 2 * 6 / grid.bricks[axis]);
    for (local_index side = 0; side < 4 * m.cell_count; side++) {
      double center[3];
      mesh_side_center(&m, side, center);
      const bool on_it = center[axis] == planes[free_side % 2 ? grid.bricks[axis] : 0];
      cr_assert_eq(mesh_boundary(&m, side) == BOUNDARY_FREE_SURFACE, on_it);
    }
    mesh_free(&m);
  }
}

Test(box, is_periodic_along_any_axes_at_any_width) {
  const double planes[] = {-1, 0, 2, 5};
  for (int shape = 0; shape < 27; shape++)
    for (int axes = 1; axes < 8; axes++) {
      box_grid grid = {.bricks = {1 + shape % 3, 1 + shape / 3 % 3, 1 + shape / 9}, .planes = {planes, planes, planes}};
      int expected = 0;
      for (int side = 0; side < BOX_SIDES; side++) {
        const int axis = side / 2, periodic = axes >> axis & 1;
        grid.sides[side] = periodic ? BOUNDARY_PERIODIC : BOUNDARY_FREE_SURFACE;
        expected += periodic * 2 * grid.bricks[(axis + 1) % 3] * grid.bricks[(axis + 2) % 3];
      }
      mesh m;
      assert_ok(mesh_box(&grid, &m, &err));
      cr_assert_eq(count_sides(&m, BOUNDARY_PERIODIC), expected);
      assert_neighbours_agree(&m);
      mesh_free(&m);
    }
}
