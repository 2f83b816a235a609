#include "provenance/model_file.h"

#include "base/numbers.h"
#include "physics/attenuation.h"
#include "physics/material.h"
#include "provenance/columns.h"
#include "provenance/mesh_group.h"
#include "provenance/steps.h"
#include "setup/cell_file.h"

double model_file_property(const problem *p, cell_property which, local_index cell) {
  material own = p->materials[cell];
  const bool is_speed = which == PROPERTY_VP || which == PROPERTY_VS;
  const bool isotropic = own.stiffness == NULL;
  if (is_speed && isotropic) attenuation_relax(problem_attenuation(p), &own);
  const double values[PROPERTIES] = {own.rho, material_vp(&own), sqrt(own.mu / own.rho), own.qp, own.qs};
  return is_speed && !isotropic ? NAN : values[which];
}

static void fill_material(const void *p, int which, int64_t cell, double *row) {
  *row = model_file_property(p, (cell_property)which, (local_index)cell);
}

static void fill_viscosity(const void *context, int which, int64_t cell, double *row) {
  (void)which;
  *row = ((const double *)context)[cell];
}

double model_file_bytes(const model *m) {
  enum { OTHER_WORDS = 6 }; /* The center, the volume, and two for the group and the steps. */
  const int words = PROPERTIES + OTHER_WORDS + (m->physics.viscosity != NULL);
  return (double)m->whole.cells * words * sizeof(double) + mesh_group_bytes(m);
}

static status fill_file(const model *m, h5_file *file, error *err) {
  const problem *p = &m->problem;
  const int lossy = m->attenuation.mechanisms > 0;
  const column list[] = {
      {"cells/rho", "kg/m^3", 1, PROPERTY_RHO, fill_material, p},
      {"cells/vp", "m/s", 1, PROPERTY_VP, fill_material, p},
      {"cells/vs", "m/s", 1, PROPERTY_VS, fill_material, p},
      {"cells/qp", NULL, lossy, PROPERTY_QP, fill_material, p},
      {"cells/qs", NULL, lossy, PROPERTY_QS, fill_material, p},
      {"cells/viscosity", "1/s", m->physics.viscosity != NULL, 0, fill_viscosity, m->physics.viscosity},
      columns_center(m),
      columns_volume(m)};
  const h5_items rows = h5_cells(m);
  h5_set_number(file, "/", "dt", m->clusters.dt);
  h5_set_integer(file, "/", "rate", m->clusters.rate);
  columns_lay_out(file, list, COUNT_OF(list), rows);
  h5_add_dataset(file, "cells/group", (h5_shape){H5_INT32, 1, {rows.total}}, NULL);
  steps_lay_out(m, file, "cells/");
  mesh_group_lay_out(m, file);
  TRY(h5_reserve(file, err));
  TRY(mesh_group_write(m, file, err));
  TRY(columns_write(file, list, COUNT_OF(list), rows, err));
  TRY(h5_write_items(file, "cells/group", rows, m->mesh.group, err));
  TRY(steps_write(m, file, "cells/", err));
  return h5_publish(file, err);
}

status model_file_write(const model *m, const char *directory, error *err) {
  const double bytes = model_file_bytes(m);
  h5_file *file = NULL;
  status st = h5_create_result(m->problem.ranks, directory, CELL_FILE_OF_RUN, CELL_FILE_VERSION, bytes, &file, err);
  if (st == OK) st = fill_file(m, file, err);
  h5_close(file);
  return st;
}
