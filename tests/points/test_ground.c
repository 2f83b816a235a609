#include "../support/worst.h"
#include "loaded.h"

#include "earth/ground.h"
#include "mesh/box.h"

#include <stdlib.h>

enum { BRICKS = 12 };

/* Graded a thousandfold, and at map coordinates. */
static double plane_at(int i) { return 7e6 + pow(1.8, i); }

/* Linear in each brick, with a ridge. */
static double roof(double x, double y) { return 0.3 * (y - 7e6) - 0.5 * fabs(x - plane_at(9)); }

/* Three layers of bricks, of groups 1, 2 and 3, whose tops are 10 m apart and the highest on the roof. */
static mesh roofed_box(void) {
  double across[BRICKS + 1];
  for (int i = 0; i <= BRICKS; i++) across[i] = plane_at(i);
  box_grid grid = {{BRICKS, BRICKS, 3}, {across, across, (double[]){-30, -20, -10, 0}}, (int32_t[]){1, 2, 3}, {0}};
  for (int side = 0; side < BOX_SIDES; side++) grid.sides[side] = BOUNDARY_FREE_SURFACE;
  mesh m;
  error err;
  cr_assert_eq(mesh_box(&grid, &m, &err), OK);
  for (local_index v = 0; v < m.vertex_count; v++) m.vertices[v][2] += roof(m.vertices[v][0], m.vertices[v][1]);
  return m;
}

Test(ground, its_height_is_that_of_the_highest_solid) {
  static const struct {
    bool fluid[4];
    double below_roof;
  } cases[] = {{{0, 0, 0, 0}, 0}, {{0, 0, 0, 1}, 10}, {{0, 0, 1, 1}, 20}, {{0, 0, 1, 0}, 0}, {{0, 1, 1, 1}, 0}};
  mesh m = roofed_box();
  const mesh_slice whole = {.mesh = m, .starts = (global_id[]){0, m.cell_count}};
  bool *fluid = calloc((size_t)m.cell_count, sizeof *fluid);
  for (int k = 0; k < COUNT_OF(cases); k++) {
    for (local_index c = 0; c < m.cell_count; c++) fluid[c] = cases[k].fluid[m.group[c]];
    ground *g = NULL;
    error err;
    cr_assert_eq(ground_of_slice(NULL, &whole, fluid, &g, &err), OK);
    double worst = 0;
    for (int i = 0; i <= 4 * BRICKS; i++) { /* Vertices, edges and the rim too. */
      for (int j = 0; j <= 3 * BRICKS; j++) {
        const double x = 7e6 + pow(1.8, i / 4.0), y = 7e6 + pow(1.8, j / 3.0);
        const double off = fabs(ground_height(g, x, y) - (roof(x, y) - cases[k].below_roof));
        worst = worse_of(worst, off);
      }
    }
    cr_expect_lt(worst, 1e-8, "case %d: %g", k, worst);
    cr_expect(isnan(ground_height(g, plane_at(0) - 1e-4, plane_at(3))) && isnan(ground_height(g, 0, 0)));
    ground_destroy(g);
  }
  free(fluid);
  mesh_free(&m);
}

Test(ground, sides_are_told_apart_by_what_lies_on_them) {
  const material rock = {.rho = 2500, .mu = 1e10}, water = {.rho = 1000}, air = {.rho = 1.2};
  const material stacks[][3] = {{rock, rock, rock}, {rock, water, air}, {rock, air, air}, {water, rock, water}};
  static const ground_kind wanted[][3] = {{GROUND_NONE, GROUND_NONE, GROUND_FREE},
                                          {GROUND_SEA_FLOOR, GROUND_NONE, GROUND_FLUID_SURFACE},
                                          {GROUND_UNDER_AIR, GROUND_NONE, GROUND_FLUID_SURFACE},
                                          {GROUND_NONE, GROUND_SEA_FLOOR, GROUND_FLUID_SURFACE}};
  mesh m = roofed_box();
  material *of_cell = calloc((size_t)m.cell_count, sizeof *of_cell);
  for (int k = 0; k < COUNT_OF(stacks); k++) {
    for (local_index c = 0; c < m.cell_count; c++) of_cell[c] = stacks[k][m.group[c] - 1];
    int right[3] = {0}, wrong = 0;
    for (local_index side = 0; side < m.cell_count * CELL_FACES; side++) {
      const int layer = m.group[side / CELL_FACES] - 1;
      const ground_kind kind = ground_side_kind(&m, of_cell, side);
      if (kind != GROUND_NONE) ++*(kind == wanted[k][layer] ? &right[layer] : &wrong);
    }
    cr_expect_eq(wrong, 0);
    for (int layer = 0; layer < 3; layer++)
      cr_expect_eq(right[layer], wanted[k][layer] == GROUND_NONE ? 0 : 2 * BRICKS * BRICKS, "stack %d", k);
  }
  free(of_cell);
  mesh_free(&m);
}
