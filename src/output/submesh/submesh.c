#include "submesh/submesh.h"

#include "physics/material.h"

void submesh_face_weights(int face, const double of_face[3], double of_cell[4]) {
  for (int v = 0; v < 4; v++) of_cell[v] = v == face ? 0 : of_face[v - (v > face)];
}

void submesh_position(const submesh *g, int64_t i, int point, double position[3]) {
  const double *weights = g->subdivision.weights[point];
  double in_cell[4];
  if (g->selection.of_sides) submesh_face_weights(g->selection.items[i] % CELL_FACES, weights, in_cell);
  mesh_cell_position(g->problem->mesh, selection_cell(&g->selection, i), g->selection.of_sides ? in_cell : weights,
                     position);
}

/* In a cell of positive volume, the vertices of faces 0 and 2 are in the order that faces outward. */
static bool is_inside_out(const submesh *g, int64_t i) {
  const local_index cell = selection_cell(&g->selection, i);
  const local_index side = g->selection.items[i];
  const bool negative = mesh_cell_signed_volume(g->problem->mesh, cell) < 0;
  if (!g->selection.of_sides) return negative;
  const bool faces_inward = negative != (side % 2 == 1);
  const bool is_above_ground =
      material_is_fluid(&g->problem->materials[cell]) && lies_under_fluid(g->selection.kinds[i]);
  return is_above_ground ? !faces_inward : faces_inward;
}

static void fill_points(void *context, int64_t first, int64_t count, void *buffer) {
  const submesh *g = context;
  double(*position)[3] = buffer;
  for (int64_t i = first; i < first + count; i++) {
    for (int p = 0; p < g->subdivision.point_count; p++) submesh_position(g, i, p, *position++);
  }
}

static void fill_connect(void *context, int64_t first, int64_t count, void *buffer) {
  const submesh *g = context;
  const subdivision *l = &g->subdivision;
  int64_t *point = buffer;
  for (int64_t i = first; i < first + count; i++) {
    const bool turn = is_inside_out(g, i);
    for (int part = 0; part < l->part_count; part++) {
      for (int k = 0; k < l->corners; k++)
        *point++ = g->selection.rows[i] * l->point_count + l->parts[part][subdivision_corner(k, turn)];
    }
  }
}

static void fill_cell(void *context, int64_t first, int64_t count, void *buffer) {
  const submesh *g = context;
  for (int64_t k = 0; k < count * g->subdivision.part_count; k++) {
    const local_index cell = selection_cell(&g->selection, first + k / g->subdivision.part_count);
    ((int64_t *)buffer)[k] = mesh_cell_id(g->problem->mesh, cell);
  }
}

static void fill_group(void *context, int64_t first, int64_t count, void *buffer) {
  const submesh *g = context;
  for (int64_t k = 0; k < count * g->subdivision.part_count; k++)
    ((int32_t *)buffer)[k] =
        g->problem->mesh->group[selection_cell(&g->selection, first + k / g->subdivision.part_count)];
}

static void fill_kind(void *context, int64_t first, int64_t count, void *buffer) {
  const submesh *g = context;
  for (int64_t k = 0; k < count * g->subdivision.part_count; k++)
    ((int32_t *)buffer)[k] = g->selection.kinds[first + k / g->subdivision.part_count];
}

static const char *kind_name(const submesh *g) { return g->selection.of_faults ? "tag" : "kind"; }

double submesh_bytes(const submesh *g) {
  enum { WORDS_PER_PART = 6 }; /* At most: its corners, its cell, and its group and kind together. */
  return 3 * sizeof(double) * (double)submesh_points(g) + WORDS_PER_PART * sizeof(int64_t) * (double)submesh_parts(g);
}

void submesh_lay_out(const submesh *g, h5_file *file) {
  h5_add_dataset(file, "points", h5_table_shape(H5_DOUBLE, submesh_points(g), 3), NULL);
  h5_set_text(file, "points", "unit", "m");
  h5_add_dataset(file, "connect", h5_table_shape(H5_INT64, submesh_parts(g), g->subdivision.corners), NULL);
  h5_add_dataset(file, "cell", h5_table_shape(H5_INT64, submesh_parts(g), 1), NULL);
  h5_add_dataset(file, "group", h5_table_shape(H5_INT32, submesh_parts(g), 1), NULL);
  if (g->selection.of_sides) h5_add_dataset(file, kind_name(g), h5_table_shape(H5_INT32, submesh_parts(g), 1), NULL);
}

status submesh_write(const submesh *g, h5_file *file, error *err) {
  void *context = (void *)g;
  const h5_items points = submesh_items(g, g->subdivision.point_count);
  const h5_items parts = submesh_items(g, g->subdivision.part_count);
  TRY(h5_write_items_by(file, "points", points, (h5_mover){fill_points, context}, err));
  TRY(h5_write_items_by(file, "connect", parts, (h5_mover){fill_connect, context}, err));
  TRY(h5_write_items_by(file, "cell", parts, (h5_mover){fill_cell, context}, err));
  TRY(h5_write_items_by(file, "group", parts, (h5_mover){fill_group, context}, err));
  if (g->selection.of_sides) TRY(h5_write_items_by(file, kind_name(g), parts, (h5_mover){fill_kind, context}, err));
  return OK;
}

void submesh_begin_xdmf(FILE *out, const char *name, const submesh *g, const char *file) {
  const int64_t parts = submesh_parts(g);
  xdmf_begin_grid(out, name, (xdmf_dataset){file, "connect", XDMF_INT64, parts, g->subdivision.corners},
                  (xdmf_dataset){file, "points", XDMF_DOUBLE, submesh_points(g), 3});
  xdmf_attribute(out, "group", XDMF_AT_CELLS, (xdmf_dataset){file, "group", XDMF_INT32, parts, 1});
  if (g->selection.of_sides)
    xdmf_attribute(out, kind_name(g), XDMF_AT_CELLS, (xdmf_dataset){file, kind_name(g), XDMF_INT32, parts, 1});
}
