#include "fields/grid.h"

#include "solver/material.h"

void grid_face_weights(int face, const double of_face[3], double of_cell[4]) {
  for (int v = 0; v < 4; v++) of_cell[v] = v == face ? 0 : of_face[v - (v > face)];
}

void grid_position(const grid *g, int64_t i, int point, double position[3]) {
  const double *weights = g->lattice.weights[point];
  double in_cell[4];
  if (g->selection.of_sides) grid_face_weights(g->selection.items[i] % CELL_FACES, weights, in_cell);
  mesh_cell_position(g->problem->mesh, selection_cell(&g->selection, i), g->selection.of_sides ? in_cell : weights,
                     position);
}

/* In a cell of positive volume, the vertices of faces 0 and 2 are in the order that faces outward. */
static bool is_inside_out(const grid *g, int64_t i) {
  const local_index cell = selection_cell(&g->selection, i), side = g->selection.items[i];
  const bool negative = mesh_cell_signed_volume(g->problem->mesh, cell) < 0;
  if (!g->selection.of_sides) return negative;
  const bool faces_inward = negative != (side % 2 == 1);
  const bool is_above_ground =
      material_kind(&g->problem->materials[cell]) == CELL_ACOUSTIC && lies_under_fluid(g->selection.kinds[i]);
  return is_above_ground ? !faces_inward : faces_inward;
}

static void fill_points(void *context, int64_t first, int64_t count, void *buffer) {
  const grid *g = context;
  double(*position)[3] = buffer;
  for (int64_t i = first; i < first + count; i++) {
    for (int p = 0; p < g->lattice.point_count; p++) grid_position(g, i, p, *position++);
  }
}

static void fill_connect(void *context, int64_t first, int64_t count, void *buffer) {
  const grid *g = context;
  const lattice *l = &g->lattice;
  int64_t *point = buffer;
  for (int64_t i = first; i < first + count; i++) {
    const bool turn = is_inside_out(g, i);
    for (int part = 0; part < l->part_count; part++) {
      for (int k = 0; k < l->corners; k++)
        *point++ = g->selection.rows[i] * l->point_count + l->parts[part][turn && k < 2 ? 1 - k : k];
    }
  }
}

static void fill_cell(void *context, int64_t first, int64_t count, void *buffer) {
  const grid *g = context;
  for (int64_t k = 0; k < count * g->lattice.part_count; k++) {
    const local_index cell = selection_cell(&g->selection, first + k / g->lattice.part_count);
    ((int64_t *)buffer)[k] = mesh_cell_id(g->problem->mesh, cell);
  }
}

static void fill_group(void *context, int64_t first, int64_t count, void *buffer) {
  const grid *g = context;
  for (int64_t k = 0; k < count * g->lattice.part_count; k++)
    ((int32_t *)buffer)[k] = g->problem->mesh->group[selection_cell(&g->selection, first + k / g->lattice.part_count)];
}

static void fill_kind(void *context, int64_t first, int64_t count, void *buffer) {
  const grid *g = context;
  for (int64_t k = 0; k < count * g->lattice.part_count; k++)
    ((int32_t *)buffer)[k] = g->selection.kinds[first + k / g->lattice.part_count];
}

double grid_bytes(const grid *g) {
  enum { WORDS_PER_PART = 6 }; /* At most: its corners, its cell, and its group and kind together. */
  return 3 * sizeof(double) * (double)grid_points(g) + WORDS_PER_PART * sizeof(int64_t) * (double)grid_parts(g);
}

void grid_lay_out(const grid *g, h5_file *file) {
  h5_add_dataset(file, "points", h5_table_shape(H5_DOUBLE, grid_points(g), 3), NULL);
  h5_set_text(file, "points", "unit", "m");
  h5_add_dataset(file, "connect", h5_table_shape(H5_INT64, grid_parts(g), g->lattice.corners), NULL);
  h5_add_dataset(file, "cell", h5_table_shape(H5_INT64, grid_parts(g), 1), NULL);
  h5_add_dataset(file, "group", h5_table_shape(H5_INT32, grid_parts(g), 1), NULL);
  if (g->selection.of_sides) h5_add_dataset(file, "kind", h5_table_shape(H5_INT32, grid_parts(g), 1), NULL);
}

status grid_write(const grid *g, h5_file *file, error *err) {
  void *context = (void *)g;
  const h5_items points = grid_items(g, g->lattice.point_count), parts = grid_items(g, g->lattice.part_count);
  status st = h5_write_items_by(file, "points", points, (h5_mover){fill_points, context}, err);
  if (st == OK) st = h5_write_items_by(file, "connect", parts, (h5_mover){fill_connect, context}, err);
  if (st == OK) st = h5_write_items_by(file, "cell", parts, (h5_mover){fill_cell, context}, err);
  if (st == OK) st = h5_write_items_by(file, "group", parts, (h5_mover){fill_group, context}, err);
  if (st == OK && g->selection.of_sides)
    st = h5_write_items_by(file, "kind", parts, (h5_mover){fill_kind, context}, err);
  return st;
}

void grid_begin_xdmf(FILE *out, const char *name, const grid *g, const char *file) {
  const int64_t parts = grid_parts(g);
  xdmf_begin_grid(out, name, (xdmf_dataset){file, "connect", XDMF_INT64, parts, g->lattice.corners},
                  (xdmf_dataset){file, "points", XDMF_DOUBLE, grid_points(g), 3});
  xdmf_attribute(out, "group", XDMF_AT_CELLS, (xdmf_dataset){file, "group", XDMF_INT32, parts, 1});
  if (g->selection.of_sides)
    xdmf_attribute(out, "kind", XDMF_AT_CELLS, (xdmf_dataset){file, "kind", XDMF_INT32, parts, 1});
}
