/* Writes as_run/model.h5: each cell's material and cluster, as `materials` and `time_stepping.reuse` read them. */
#pragma once

#include "setup/model.h"

typedef enum cell_property {
  PROPERTY_RHO,
  PROPERTY_VP,
  PROPERTY_VS,
  PROPERTY_QP,
  PROPERTY_QS,
  PROPERTIES
} cell_property;

/* What the file has for a cell. The speeds are those at the reference frequency, as they are given. */
double model_file_property(const problem *p, cell_property which, local_index cell);

/* About its size. */
double model_file_bytes(const model *m);

/* Collective. The folder as_run must be there. */
status model_file_write(const model *m, const char *directory, error *err);
