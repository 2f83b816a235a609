/* The bound on first arrivals, against Snell's law and against paths through the cells. */
#include "support.h"

#include "base/vector.h"
#include "mesh/arrival.h"
#include "mesh/box.h"

#include <math.h>

enum { BRICKS = 5, CELLS = 6 * BRICKS * BRICKS * BRICKS };
static const double SIDE = 5000;

static mesh cube;
static double speed[CELLS];

static void make_cube(void) { assert_ok(mesh_cube(BRICKS, SIDE, BOUNDARY_ABSORBING, &cube, &err)); }
static void free_cube(void) { mesh_free(&cube); }

TestSuite(arrival, .init = make_cube, .fini = free_cube);

/* A slow layer, a brick thick, on top of the cube or at its bottom. */
static envelope with_layer(double slow, double fast, bool is_on_top) {
  for (local_index cell = 0; cell < CELLS; cell++) {
    const bounds around = mesh_cell_bounds(&cube, cell);
    speed[cell] = (is_on_top ? around.high[2] == SIDE : around.low[2] == 0) ? slow : fast;
  }
  return envelope_of(NULL, &cube, speed);
}

static double between_points(const envelope *e, const double from[3], const double to[3]) {
  return envelope_first_arrival(e, &(bounds){{POINT_VALUES(from)}, {POINT_VALUES(from)}}, to);
}

Test(arrival, in_one_medium_is_the_distance_from_the_box_over_the_speed) {
  const envelope e = with_layer(2000, 2000, true);
  const bounds from = {{1000, 1000, 1000}, {2000, 1500, 1200}};
  cr_expect_float_eq(envelope_first_arrival(&e, &from, (double[]){2300, 600, 2400}), 1300.0 / 2000, 1e-12);
  cr_expect_float_eq(envelope_first_arrival(&e, &from, (double[]){1500, 1200, 200}), 800.0 / 2000, 1e-12);
  cr_expect_eq(envelope_first_arrival(&e, &from, (double[]){1500, 1200, 1100}), 0);
}

Test(arrival, in_a_slow_layer_is_the_direct_wave_and_then_the_head_wave) {
  const double slow = 1500, fast = 6000, delay = sqrt(1 / (slow * slow) - 1 / (fast * fast));
  for (int is_on_top = 0; is_on_top < 2; is_on_top++) {
    const envelope e = with_layer(slow, fast, is_on_top);
    const double floor = is_on_top ? 4000 : 1000, up = is_on_top ? 1 : -1;
    for (int x = 0; x < 5000; x += 250) {
      const double exact = fmin(hypot(x, 600) / slow, x / fast + (300 + 900) * delay);
      const double found = between_points(&e, (double[]){0, 0, floor + 300 * up}, (double[]){x, 0, floor + 900 * up});
      cr_expect_float_eq(found, exact, 1e-12, "at %d m: %g, not %g", x, found, exact);
    }
  }
}

Test(arrival, through_a_jump_is_a_little_before_the_refracted_ray) {
  const double slow = 1500, fast = 6000;
  const envelope e = with_layer(slow, fast, true);
  for (int degrees = 0; degrees < 90; degrees += 10) {
    const double below = degrees * M_PI / 180, above = asin(sin(below) * slow / fast);
    const double x = 700 * tan(below) + 1000 * tan(above);
    const double exact = 700 / cos(below) / fast + 1000 / cos(above) / slow;
    const double found = between_points(&e, (double[]){0, 0, 3300}, (double[]){x, 0, 5000});
    cr_expect(0.95 * exact < found && found <= exact * (1 + 1e-12), "at %d degrees: %g for %g", degrees, found, exact);
  }
}

/* Each leg goes to any point of a face of its cell, and the path goes on across that. */
Test(arrival, is_never_later_than_a_path_through_bent_cells_of_any_speeds) {
  uint64_t seed = 11;
  for (local_index v = 0; v < cube.vertex_count; v++) cube.vertices[v][2] += 300 * random_unit(&seed);
  double closest = 0;
  for (int trial = 0; trial < 400; trial++) {
    double of_layer[BRICKS + 1], center[3], from[3], here[3], next[3];
    for (int n = 0; n <= BRICKS; n++) of_layer[n] = 300 * pow(trial % 4 == 0 ? 1000 : 20, random_unit(&seed));
    for (local_index cell = 0; cell < CELLS; cell++) {
      mesh_cell_center(&cube, cell, center);
      speed[cell] = of_layer[(int)(center[2] / 1000)] * (1 + trial % 3 * 0.2 * random_unit(&seed));
    }
    const envelope e = envelope_of(NULL, &cube, speed);
    local_index cell = (local_index)(CELLS * random_unit(&seed));
    mesh_cell_center(&cube, cell, from);
    mesh_cell_center(&cube, cell, here);
    double time = 0;
    for (int leg = 0; leg < 30; leg++) {
      const int face = (int)(CELL_FACES * random_unit(&seed));
      local_index corners[3];
      mesh_side_vertices(&cube, CELL_FACES * cell + face, corners);
      const double a = random_unit(&seed), b = (1 - a) * random_unit(&seed);
      for (int d = 0; d < 3; d++) {
        next[d] = a * cube.vertices[corners[0]][d] + b * cube.vertices[corners[1]][d] +
                  (1 - a - b) * cube.vertices[corners[2]][d];
      }
      vector_difference(next, here, center);
      time += vector_length(center) / speed[cell];
      for (int d = 0; d < 3; d++) here[d] = next[d];
      const double share = between_points(&e, from, here) / time;
      if (share > 1 + 1e-12) cr_assert_fail("trial %d, leg %d: %g", trial, leg, share);
      closest = fmax(closest, leg > 0 ? share : 0);
      if (cube.neighbour_side[cell][face] != NO_SIDE) cell = cube.neighbour_side[cell][face] / CELL_FACES;
    }
  }
  cr_expect_gt(closest, 0.9);
}
