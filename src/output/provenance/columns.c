#include "provenance/columns.h"

static void fill_center(const void *cells, int unused, int64_t cell, double *row) {
  (void)unused;
  mesh_cell_center(cells, (local_index)cell, row);
}

static void fill_volume(const void *cells, int unused, int64_t cell, double *row) {
  (void)unused;
  *row = mesh_cell_geometry(cells, (local_index)cell).volume;
}

column columns_center(const model *m) { return (column){"cells/center", "m", 3, 0, fill_center, &m->mesh}; }
column columns_volume(const model *m) { return (column){"cells/volume", "m^3", 1, 0, fill_volume, &m->mesh}; }

void columns_lay_out(h5_file *file, const column *list, int count, h5_items rows) {
  for (const column *c = list; c < list + count; c++) {
    if (c->width == 0) continue;
    h5_add_dataset(file, c->name, h5_table_shape(H5_DOUBLE, rows.total, c->width), NULL);
    if (c->unit != NULL) h5_set_text(file, c->name, "unit", c->unit);
  }
}

static void fill_rows(void *context, int64_t first, int64_t count, void *buffer) {
  const column *c = context;
  for (int64_t i = 0; i < count; i++) c->fill(c->context, c->which, first + i, (double *)buffer + i * c->width);
}

status columns_write(h5_file *file, const column *list, int count, h5_items rows, error *err) {
  status st = OK;
  for (const column *c = list; c < list + count && st == OK; c++) {
    if (c->width > 0) st = h5_write_items_by(file, c->name, rows, (h5_mover){fill_rows, (void *)c}, err);
  }
  return st;
}
