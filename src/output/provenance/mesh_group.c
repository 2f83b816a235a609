#include "provenance/mesh_group.h"

#include "setup/cell_file.h"
#include "setup/stored_mesh.h"

enum { DATASETS = 7 };

typedef struct dataset {
  const char *name;
  h5_shape shape;
  id_run own; /* The rows that this rank writes. */
  const void *values;
} dataset;

static dataset of_first_rank(const model *m, const char *name, h5_type type, int64_t count, const void *values) {
  return (dataset){name, h5_table_shape(type, count, 1), {0, comm_rank(m->problem.ranks) == 0 ? count : 0}, values};
}

static void list_datasets(const model *m, const int64_t *checksum, dataset out[DATASETS]) {
  const mesh *rows = model_box_rows(m);
  const model_meshing *box = &m->meshing;
  const id_run vertices = {box->first_vertex, rows->vertex_count};
  const id_run cells = {box->first_cell, rows->cell_count};
  out[0] = (dataset){STORED_VERTICES, h5_table_shape(H5_DOUBLE, box->vertex_total, 3), vertices, rows->vertices};
  out[1] = (dataset){STORED_CELLS, h5_table_shape(H5_INT32, m->whole.cells, 4), cells, rows->cells};
  out[2] = (dataset){STORED_GROUP, h5_table_shape(H5_INT32, m->whole.cells, 1), cells, rows->group};
  out[3] = (dataset){STORED_BOUNDARY, h5_table_shape(H5_UINT8, m->whole.cells, CELL_FACES), cells, rows->boundary};
  out[4] = of_first_rank(m, STORED_PADDING, H5_DOUBLE, PADDING_NUMBERS, &box->padding);
  out[5] = of_first_rank(m, STORED_BOX, H5_DOUBLE, box->description.count, box->description.numbers);
  out[6] = of_first_rank(m, STORED_CHECKSUM, H5_INT64, 1, checksum);
}

void mesh_group_lay_out(const model *m, h5_file *f) {
  h5_set_integer(f, "/", STORED_DEFAULTS, m->defaults.version);
  if (m->meshing.path != NULL) return;
  dataset list[DATASETS];
  list_datasets(m, NULL, list);
  for (int i = 0; i < DATASETS; i++) h5_add_dataset(f, list[i].name, list[i].shape, NULL);
}

status mesh_group_write(const model *m, h5_file *f, error *err) {
  const model_meshing *box = &m->meshing;
  if (box->path != NULL) return OK;
  int64_t checksum = 0;
  const status st =
      stored_mesh_checksum(m->problem.ranks, model_box_rows(m), &box->padding, &box->description, &checksum, err);
  dataset list[DATASETS];
  list_datasets(m, &checksum, list);
  for (const dataset *d = list; d < list + DATASETS && st == OK; d++)
    if (d->own.count > 0) h5_write(f, d->name, 1, &d->own.first, &d->own.count, d->values);
  return st;
}

double mesh_group_bytes(const model *m) {
  enum { BYTES_PER_CELL = 29 }; /* With a fifth of a vertex. */
  return m->meshing.path == NULL ? (double)m->whole.cells * BYTES_PER_CELL : 0;
}
