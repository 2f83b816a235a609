/* The datasets of a file that has a row for each cell or source, in the order of the input. Private to this module. */
#pragma once

#include "hdf5/h5_rows.h"
#include "setup/model.h"

typedef struct column {
  const char *name, *unit; /* The unit may be NULL. */
  int width;               /* Of a row; 0 leaves the dataset out, and 1 has one axis. */
  int which;               /* For `fill`. */
  void (*fill)(const void *context, int which, int64_t item, double *row);
  const void *context;
} column;

column columns_center(const model *m);
column columns_volume(const model *m);

void columns_lay_out(h5_file *file, const column *list, int count, h5_items rows);
status columns_write(h5_file *file, const column *list, int count, h5_items rows, error *err); /* Collective. */
