/* Boxes with a fault. Every check is on the finished mesh, and knows nothing of the lattice. */
#include "../mesh/support.h"

#include "base/numbers.h"
#include "base/vector.h"
#include "mesh/quality.h"
#include "mesher/fault.h"
#include "mesher/mesher.h"

#include <math.h>

static box_material rock(const void *medium, int32_t group, const double position[3], double depth) {
  (void)medium;
  (void)group;
  (void)position;
  (void)depth;
  return (box_material){3464, 6000, 2670, false};
}

static const box_layer ONE_LAYER = {.group = 1, .cells.size = 6000};

/* The fault's upper edge is so far under the ground. */
static layered_box box_with(double strike, double dip, double cover, bool is_padded) {
  layered_box b = {.x = {-11000, 12000},
                   .y = {-12500, 11000},
                   .bottom = -14000,
                   .layers = &ONE_LAYER,
                   .layer_count = 1,
                   .material = rock,
                   .order = 4,
                   .duration = 3};
  b.fault =
      (box_fault){{300, -200, -cover - 2500 * sin(dip * DEGREE)}, strike, dip, 8300, 5000, 900, 1, BOUNDARY_FAULT};
  for (int side = 0; side < BOX_TOP; side++) {
    b.sides[side] = BOUNDARY_ABSORBING;
    b.padded[side] = is_padded;
  }
  b.sides[BOX_TOP] = BOUNDARY_FREE_SURFACE;
  return b;
}

/* Along the strike, down the dip and into the hanging wall, after Aki and Richards, but with x east and z up. */
static void directions_of(const box_fault *f, double to[3][3]) {
  const double strike = f->strike * DEGREE, dip = f->dip * DEGREE;
  const double all[3][3] = {{sin(strike), cos(strike), 0},
                            {cos(dip) * cos(strike), -cos(dip) * sin(strike), -sin(dip)},
                            {sin(dip) * cos(strike), -sin(dip) * sin(strike), cos(dip)}};
  for (int i = 0; i < 9; i++) to[i / 3][i % 3] = all[i / 3][i % 3];
}

static double area_of(const mesh *m, local_index side) {
  const cell_geometry g = mesh_cell_geometry(m, side / CELL_FACES);
  return g.volume * g.area_over_volume[side % CELL_FACES];
}

/* The faces lie in the rectangle, cover it from both sides, and have cells of its size. */
static void assert_fault(const box_fault *f, const mesh *m) {
  double to[3][3], area = 0, beyond = 0, longest = 0;
  directions_of(f, to);
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    if (mesh_boundary(m, side) != f->kind) continue;
    area += area_of(m, side);
    longest = fmax(longest, mesh_longest_edge(m, side / CELL_FACES));
    local_index vertices[3];
    mesh_side_vertices(m, side, vertices);
    for (int i = 0; i < 9; i++) {
      double offset[3];
      vector_difference(m->vertices[vertices[i / 3]], f->center, offset);
      beyond = fmax(beyond, fabs(vector_dot(offset, to[i % 3])) - (double[]){f->length, f->width, 0}[i % 3] / 2);
    }
  }
  cr_assert_lt(beyond, 1e-6, "strike %g, dip %g: %g m", f->strike, f->dip, beyond);
  cr_assert_float_eq(area / (2 * f->length * f->width), 1, 1e-10, "strike %g, dip %g", f->strike, f->dip);
  cr_assert_leq(longest, 1.1 * M_SQRT2 * (f->size > 0 ? f->size : f->width / 8), "strike %g, dip %g: %g m", f->strike,
                f->dip, longest);
}

/* No cell reaches through a layer's top in the box, and the outer faces leave no gap in it. */
static void assert_fills(const layered_box *b, const padding *around, const mesh *m) {
  const bounds box = {{b->x[0], b->y[0], b->bottom}, {b->x[1], b->y[1], b->layers[0].top}};
  bool has_bare_side = false;
  for (int side = 0; side < BOX_SIDES; side++)
    has_bare_side |= b->sides[side] == BOUNDARY_ABSORBING && !b->padded[side];
  int strays = 0;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    double center[3];
    mesh_side_center(m, side, center);
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++)
      is_inside &= center[axis] > box.low[axis] + 1e-6 && center[axis] < box.high[axis] - 1e-6;
    const bool is_outer = mesh_neighbour_side(m, side) == NO_SIDE;
    strays += is_outer && is_inside;
    if (mesh_boundary(m, side) == BOUNDARY_ABSORBING && !has_bare_side)
      strays += padding_distance_to(around, center) < 0.999 * around->thickness;
    const bounds cell = mesh_cell_bounds(m, side / CELL_FACES);
    for (int layer = 1; layer < b->layer_count && is_inside; layer++)
      strays += cell.low[2] < b->layers[layer].top && cell.high[2] > b->layers[layer].top;
  }
  cr_assert_eq(strays, 0, "strike %g, dip %g", b->fault.strike, b->fault.dip);
  const double volume = (b->x[1] - b->x[0]) * (b->y[1] - b->y[0]) * (box.high[2] - b->bottom);
  if (!box_is_padded(b)) cr_assert_float_eq(total_volume(m) / volume, 1, 1e-10);
}

/* Returns the worst cell's quality. */
static double check(const layered_box *b) {
  mesh m;
  padding around;
  assert_ok(mesh_layered_box(b, &m, &around, &err));
  cr_assert(mesh_is_valid(&m));
  assert_fault(&b->fault, &m);
  assert_fills(b, &around, &m);
  const double worst = mesh_measure_quality(NULL, &m, NULL).worst;
  mesh_free(&m);
  return worst;
}

Test(fault, is_followed_by_good_cells_at_any_strike_and_dip) {
  static const double cases[][3] = {{90, 90, 0.5},  {0, 60, 0.35},   {30, 90, 0.45}, {135, 75, 0.4}, {200, 55, 0.3},
                                    {270, 54, 0.3}, {-50, 45, 0.45}, {180, 30, 0.3}, {100, 15, 0.15}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const layered_box b = box_with(cases[i][0], cases[i][1], i % 3 == 2 ? 1300 : 0, true);
    cr_expect_gt(check(&b), cases[i][2], "case %d", i);
    double to[3][3];
    directions_of(&b.fault, to);
    const fault_frame frame = fault_frame_of(&b.fault);
    cr_expect_float_eq(vector_dot(frame.normal, to[2]), 1, 1e-14);
  }
}

Test(fault, fits_random_boxes_with_layers_and_bare_sides) {
  uint64_t seed = 19;
  for (int trial = 0; trial < 16; trial++) {
    const bool is_turned = trial % 4 == 0;
    const double strike = is_turned ? between(&seed, 0, 360) : 90 * floor(between(&seed, 0, 4));
    layered_box b = box_with(strike, between(&seed, 20, 90), trial % 3 == 0 ? 0 : between(&seed, 150, 3000), is_turned);
    const bounds all = fault_bounds(&b.fault);
    box_layer layers[2] = {ONE_LAYER, {.group = 2, .top = -between(&seed, 1500, 9000), .cells.size = 7000}};
    b.layers = layers;
    b.layer_count =
        fmin(fabs(layers[1].top - all.low[2]), fabs(layers[1].top - all.high[2])) > 120 ? 1 + trial / 2 % 2 : 1;
    if (trial % 5 == 0) b.sides[BOX_TOP] = BOUNDARY_ABSORBING;
    for (int side = 0; side < BOX_SIDES; side++)
      b.padded[side] |= b.sides[side] == BOUNDARY_ABSORBING && trial % 4 != 1 && random_unit(&seed) < 0.5;
    b.fault.kind = 65 + trial;
    b.most_in_turn = trial % 7 == 0;
    cr_expect_gt(check(&b), 0.2, "trial %d", trial);
  }
}

Test(fault, may_span_a_periodic_box_and_take_its_size_from_it) {
  layered_box b = box_with(90, 70, 0, false);
  b.x[0] = b.fault.center[0] - b.fault.length / 2;
  b.x[1] = b.fault.center[0] + b.fault.length / 2;
  b.sides[BOX_WEST] = b.sides[BOX_EAST] = BOUNDARY_PERIODIC;
  b.fault.size = 0;
  cr_expect_gt(check(&b), 0.2);
}

Test(fault, ends_at_the_ground_if_it_nearly_does) {
  for (int sign = -1; sign <= 1; sign += 2) {
    const layered_box exact = box_with(0, 90, 0, true);
    layered_box b = exact;
    b.fault.center[2] += sign * 20;
    b.fault.width += sign * 40;
    mesh m;
    assert_ok(mesh_layered_box(&b, &m, &(padding){0}, &err));
    assert_fault(&exact.fault, &m);
    mesh_free(&m);
  }
}

static void level(const void *context, local_index cell, const double position[3], double *height) {
  (void)context;
  (void)cell;
  *height = position[0] / 100;
}

static void expect_refusal(const layered_box *b, const char *words) {
  mesh m;
  assert_refused(mesh_layered_box(b, &m, &(padding){0}, &err), words);
}

Test(fault, is_refused_where_it_cannot_be_meshed) {
  layered_box b = box_with(0, 30, -500, true);
  expect_refusal(&b, "its center needs z = -1250");
  b = box_with(0, 90, 10000, true);
  expect_refusal(&b, "z = -15000, below the box");
  b = box_with(20, 90, 0, false);
  expect_refusal(&b, "needs padding on all four walls");
  b = box_with(0, 60, 0, false);
  b.x[1] = 2000;
  expect_refusal(&b, "1250 m from the wall at x = 2000");
  b.y[0] = -4000;
  b.x[1] = 9000;
  expect_refusal(&b, "y = -4350, outside the box");
  b = box_with(0, 90, 0, true);
  b.fault.size = 0.01;
  expect_refusal(&b, "use a larger size");
  b.layers = &(box_layer){.group = 1, .surface = &(field){1, level, NULL}, .cells.size = 5000};
  expect_refusal(&b, "needs flat layers");
}
