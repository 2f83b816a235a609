#include "provenance/steps.h"

#include "provenance/mesh_group.h"

#include <stdio.h>

typedef struct dataset_name {
  char text[32];
} dataset_name;

static dataset_name name_of(const char *prefix, const char *name) {
  dataset_name whole;
  snprintf(whole.text, sizeof whole.text, "%s%s", prefix, name);
  return whole;
}

void steps_lay_out(const model *m, h5_file *file, const char *prefix) {
  h5_add_dataset(file, name_of(prefix, "cluster").text, (h5_shape){H5_UINT8, 1, {m->whole.cells}}, NULL);
  h5_add_dataset(file, name_of(prefix, "order").text, (h5_shape){H5_UINT8, 1, {m->whole.cells}}, NULL);
  h5_add_dataset(file, name_of(prefix, "start").text, (h5_shape){H5_INT32, 1, {m->whole.cells}}, NULL);
}

static void fill_starts(void *clusters, int64_t first, int64_t count, void *buffer) {
  for (int64_t i = 0; i < count; i++) ((int32_t *)buffer)[i] = lts_start(clusters, (local_index)(first + i));
}

status steps_write(const model *m, h5_file *file, const char *prefix, error *err) {
  TRY(h5_write_items(file, name_of(prefix, "cluster").text, h5_cells(m), m->clusters.of_cell, err));
  TRY(h5_write_items(file, name_of(prefix, "order").text, h5_cells(m), m->orders, err));
  return h5_write_items_by(file, name_of(prefix, "start").text, h5_cells(m),
                           (h5_mover){fill_starts, (void *)&m->clusters}, err);
}
