/* Flat layers of like sizes. */
#include "../mesh/support.h"

#include "mesher/mesher.h"

#include <math.h>

static layered_box air_over_rock(box_layer layers[2]) {
  layers[0] = (box_layer){.group = 7, .top = 300, .cells.size = 100};
  layers[1] = (box_layer){.group = 3, .top = 0, .cells.size = 200};
  layered_box b = {.x = {500000, 500450}, .y = {-100, 100}, .bottom = -1000, .layer_count = 2, .layers = layers};
  for (int side = 0; side < BOX_SIDES; side++) b.sides[side] = BOUNDARY_ABSORBING;
  return b;
}

Test(bricks, follow_their_tops_and_sizes) {
  box_layer layers[2];
  const layered_box b = air_over_rock(layers);
  mesh m;
  assert_ok(mesh_layered_box(&b, &m, &(padding){0}, &err));
  assert_neighbours_agree(&m);
  cr_assert_eq(count_group(&m, 7), 6 * 5 * 2 * 3);
  cr_assert_eq(count_group(&m, 3), 6 * 5 * 2 * 5);
  cr_assert_float_eq(total_volume(&m), 450. * 200 * 1300, 1e-3);
  for (local_index cell = 0; cell < m.cell_count; cell++) {
    const bounds box = mesh_cell_bounds(&m, cell);
    cr_assert(m.group[cell] == 7 ? box.low[2] >= 0 : box.high[2] <= 0);
    cr_assert_float_eq(box.high[2] - box.low[2], m.group[cell] == 7 ? 100 : 200, 1e-9);
  }
  mesh_free(&m);
}

static local_index cells_of(const layered_box *b) {
  mesh m;
  assert_ok(mesh_layered_box(b, &m, &(padding){0}, &err));
  const local_index count = m.cell_count;
  mesh_free(&m);
  return count;
}

Test(bricks, give_way_to_grading_only_where_that_halves_the_cells) {
  box_layer layers[2];
  layered_box b = air_over_rock(layers);
  b.x[1] = b.x[0] + 1600;
  b.y[1] = b.y[0] + 1600;
  b.bottom = -16000;
  layers[1].cells.size = 800;
  cr_expect_leq(cells_of(&b), 6 * 16 * 16 * (3 + 20) / 2);
  b.bottom = -800;
  cr_expect_eq(cells_of(&b), 6 * 16 * 16 * (3 + 1), "most cells are in the fine layer");
  b.bottom = -16000;
  b.y[1] = b.y[0] + 5;
  cr_expect_eq(cells_of(&b), 6 * 16 * (3 + 20), "a slab for waves in a plane");
}

Test(bricks, fill_flat_layers_that_are_too_many_to_grade) {
  static box_layer layers[BOX_MAX_LAYERS + 1];
  layered_box b = air_over_rock(layers);
  b.layer_count = BOX_MAX_LAYERS + 1;
  b.bottom = -100.0 * b.layer_count;
  for (int i = 0; i < b.layer_count; i++) layers[i] = (box_layer){.top = -100.0 * i, .cells.size = 500.0 + i};
  cr_expect_eq(cells_of(&b), 6 * b.layer_count);
}

Test(bricks, get_no_extra_brick_from_rounding) {
  box_layer layers[2];
  layered_box b = air_over_rock(layers);
  layers[0] = (box_layer){.top = 0.3, .cells.size = 0.3};
  b.layer_count = 1;
  b.bottom = b.x[0] = b.y[0] = 0;
  b.x[1] = b.y[1] = 2.1; /* Over 0.3, just above 7. */
  mesh m;
  assert_ok(mesh_layered_box(&b, &m, &(padding){0}, &err));
  cr_assert_eq(m.cell_count, 6 * 7 * 7);
  mesh_free(&m);
}

Test(bricks, refuse_what_cannot_be_meshed) {
  static const char *const causes[] = {"x runs from", "y runs from",          "not above the bottom",
                                       "top down",    "layer 2 has size 0",   "more than the limit",
                                       "inf cells",   "add `east: periodic`", "top side cannot be locked"};
  for (int i = 0; i < 9; i++) {
    box_layer layers[2];
    layered_box b = air_over_rock(layers);
    switch (i) {
    case 0: b.x[1] = b.x[0]; break;
    case 1: b.y[1] = NAN; break;
    case 2: b.bottom = 1000; break;
    case 3: layers[0].top = -10; break;
    case 4: layers[1].cells.size = 0; break;
    case 5: layers[0].cells.size = layers[1].cells.size = 0.1; break;
    case 6: layers[0].cells.size = layers[1].cells.size = 1e-300; break;
    case 7: b.sides[BOX_WEST] = BOUNDARY_PERIODIC; break;
    default: b.sides[BOX_TOP] = BOUNDARY_NONE;
    }
    mesh m;
    assert_refused(mesh_layered_box(&b, &m, &(padding){0}, &err), causes[i]);
  }
}
