/* What the files of this module share. */
#pragma once

#include "hdf5/h5_input.h"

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

/* A file with no id yet, or NULL if memory runs out. Also keeps HDF5 from printing its own account of failures. */
h5_file *h5_allocate(const comm *ranks, const char *path);

/* Makes a list of access properties that of a file which these ranks open together. */
void h5_share_access(hid_t options, const comm *ranks);

hid_t h5_native(h5_type type);

/* Moves a box, as h5_write takes it, out of `from` or into `to`, whichever is not NULL. `type` is that in memory. */
bool h5_transfer(hid_t set, hid_t type, int axes, const int64_t *start, const int64_t *count, const void *from,
                 void *to);

h5_dataset h5_describe_set(hid_t set);
