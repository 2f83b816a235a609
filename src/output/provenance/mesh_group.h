/* Writes the mesh of a box into a checkpoint or a model, as setup/stored_mesh.h reads it. */
#pragma once

#include "hdf5/h5_rows.h"
#include "setup/model.h"

/* A row for each cell of the mesh. */
static inline h5_items h5_cells(const model *m) {
  return (h5_items){.total = m->whole.cells, .count = m->mesh.cell_count, .ids = m->mesh.id};
}

/* Part of the layout: the attribute of the run's defaults, and the group if the mesh is a box's. */
void mesh_group_lay_out(const model *m, h5_file *f);

/* Collective. Once the file is reserved. */
status mesh_group_write(const model *m, h5_file *f, error *err);

double mesh_group_bytes(const model *m); /* About. */
