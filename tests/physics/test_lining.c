/* Where a sponge lies, and how strong it is. */
#include "../solver/scene.h"
#include "mesh/triangles.h"
#include "physics/sponge.h"

#include <math.h>
#include <stdlib.h>

static const double TURN = 0.5; /* In radians. */

static void turn_and_move(double position[3]) {
  const double x = position[0], y = position[1];
  position[0] = 5e5 + cos(TURN) * x - sin(TURN) * y;
  position[1] = 4e6 + sin(TURN) * x + cos(TURN) * y;
}

Test(lining, follows_the_chosen_walls_of_a_turned_box_in_rock_and_air) {
  const axis side = axis_even(6, -600, 600);
  scene_box box = {{side, side, side}, {ROCK, AIR},           BOUNDARY_ABSORBING,
                   BOUNDARY_ABSORBING, BOUNDARY_FREE_SURFACE, NULL};
  scene *upright = scene_create(&box, 2, 1, 1);
  box.warp = turn_and_move;
  scene *turned = scene_create(&box, 2, 1, 1);
  const sponge layer = {500, 300, 2, {[BOX_WEST] = true, [BOX_NORTH] = true, [BOX_BOTTOM] = true, [BOX_TOP] = true}};
  double rates[6 * 6 * 6 * 6];
  MUST(sponge_rates(&turned->problem, &layer, rates, &err));
  for (local_index cell = 0; cell < upright->mesh.cell_count; cell++) {
    double c[3];
    mesh_cell_center(&upright->mesh, cell, c);
    const double thickness = c[2] > 0 ? 300 : 500, distance = 600 + fmin(fmin(c[0], -c[1]), c[2]);
    const double expected = 6 * (c[2] > 0 ? 340 : 4000) / thickness * pow(fmax(1 - distance / thickness, 0), 2);
    cr_assert_lt(fabs(rates[cell] - expected), 1e-8, POINT_FORMAT, POINT_VALUES(c));
  }
  scene_destroy(upright);
  scene_destroy(turned);
}

static double distance_by_sampling(const triangle *t, const double point[3]) {
  enum { STEPS = 40 };
  double nearest = INFINITY;
  for (int i = 0; i <= STEPS; i++) {
    for (int j = 0; i + j <= STEPS; j++) {
      double square = 0;
      for (int d = 0; d < 3; d++) {
        const double gap =
            (i * t->corner[0][d] + j * t->corner[1][d] + (STEPS - i - j) * t->corner[2][d]) / STEPS - point[d];
        square += gap * gap;
      }
      nearest = fmin(nearest, square);
    }
  }
  return sqrt(nearest);
}

Test(lining, finds_the_nearest_of_scattered_triangles) {
  enum { COUNT = 200 };
  unsigned short state[3] = {9, 2, 6};
  triangle all[COUNT];
  for (int i = 0; i < COUNT; i++) {
    for (int d = 0; d < 3; d++) {
      const double near = 5 * erand48(state);
      for (int corner = 0; corner < 3; corner++) all[i].corner[corner][d] = near + erand48(state);
    }
  }
  triangle_tree tree;
  MUST(triangle_tree_create(all, COUNT, &tree, &err));
  for (int trial = 0; trial < COUNT; trial++) {
    double point[3], nearest = 0.6;
    for (int d = 0; d < 3; d++) point[d] = all[trial].corner[0][d] + 3 * erand48(state) - 1.5;
    const double slack = distance_by_sampling(&all[trial], point) - triangle_distance(&all[trial], point);
    cr_assert(-1e-14 < slack && slack < 0.005, "%g", slack);
    for (int i = 0; i < COUNT; i++) nearest = fmin(nearest, triangle_distance(&all[i], point));
    cr_assert_eq(triangle_tree_distance(&tree, point, 0.6), nearest);
  }
  triangle_tree_free(&tree);
}
