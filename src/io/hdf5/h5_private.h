/* What h5_file.c and h5_values.c share. */
#pragma once

#include "hdf5/h5_file.h"

#include <hdf5.h>

struct h5_file {
  const comm *ranks;
  char *path, *draft; /* `draft` is NULL once the file has its name. */
  hid_t id;           /* During the layout it is valid on rank 0 only. */
  status failure;
  error cause;
};

/* Keeps the first failure, with errno as the cause of a failed write. */
void h5_expect_written(h5_file *f, bool done);
void h5_expect_read(h5_file *f, bool done, const char *name);
