#include "results/mesh_group.h"

#include "model/cell_file.h"
#include "model/stored_mesh.h"

enum { DATASETS = 7 };

typedef struct dataset {
  const char *name;
  h5_shape shape;
  const void *values;
} dataset;

static bool has_mesh(const model *m) { return m->meshing.path == NULL && comm_rank(m->problem.ranks) == 0; }

static void list_datasets(const model *m, const int64_t *checksum, dataset out[DATASETS]) {
  const mesh *whole = model_whole_mesh(m);
  const box_description *box = &m->meshing.description;
  out[0] = (dataset){STORED_VERTICES, h5_table_shape(H5_DOUBLE, whole->vertex_count, 3), whole->vertices};
  out[1] = (dataset){STORED_CELLS, h5_table_shape(H5_INT32, whole->cell_count, 4), whole->cells};
  out[2] = (dataset){STORED_GROUP, h5_table_shape(H5_INT32, whole->cell_count, 1), whole->group};
  out[3] = (dataset){STORED_BOUNDARY, h5_table_shape(H5_UINT8, whole->cell_count, CELL_FACES), whole->boundary};
  out[4] = (dataset){STORED_PADDING, h5_table_shape(H5_DOUBLE, PADDING_NUMBERS, 1), &m->meshing.padding};
  out[5] = (dataset){STORED_BOX, h5_table_shape(H5_DOUBLE, box->count, 1), box->numbers};
  out[6] = (dataset){STORED_CHECKSUM, h5_table_shape(H5_INT64, 1, 1), checksum};
}

void mesh_group_lay_out(const model *m, h5_file *f) {
  h5_set_integer(f, "/", STORED_DEFAULTS, m->defaults.version);
  if (!has_mesh(m)) return;
  dataset list[DATASETS];
  list_datasets(m, NULL, list);
  for (int i = 0; i < DATASETS; i++) h5_add_dataset(f, list[i].name, list[i].shape, NULL);
}

void mesh_group_write(const model *m, h5_file *f) {
  if (!has_mesh(m)) return;
  const int64_t checksum = stored_mesh_checksum(model_whole_mesh(m), &m->meshing.padding, &m->meshing.description);
  dataset list[DATASETS];
  list_datasets(m, &checksum, list);
  for (int i = 0; i < DATASETS; i++) h5_write(f, list[i].name, 0, NULL, NULL, list[i].values);
}

double mesh_group_bytes(const model *m) {
  enum { BYTES_PER_CELL = 29 }; /* With a fifth of a vertex. */
  return m->meshing.path == NULL ? (double)m->whole.cells * BYTES_PER_CELL : 0;
}
