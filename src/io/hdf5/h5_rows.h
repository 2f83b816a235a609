/* Rows of a dataset that are spread over the ranks by id, so that the file is the same on any number of them. The rows
 * are traded between ranks, a few megabytes at a time, and each rank reads or writes only long runs.
 *
 * All is collective. */
#pragma once

#include "base/index.h"
#include "hdf5/h5_file.h"

/* `total` items, of which this rank has `count`. Each belongs to just one rank. */
typedef struct h5_items {
  int64_t total, count;
  const global_id *ids; /* Rising, from 0 to total - 1. NULL is 0, 1, 2 and so on. */
  int64_t rows_each;    /* The successive rows of an item. 0 means 1. */
} h5_items;

/* `values` has this rank's items, in the dataset's type. */
status h5_write_items(h5_file *f, const char *name, h5_items items, const void *values, error *err);

/* The same with no copy of them all: `move` fills or empties a buffer for some of this rank's items at a time. */
typedef struct h5_mover {
  void (*move)(void *context, int64_t first, int64_t count, void *buffer);
  void *context;
} h5_mover;

status h5_write_items_by(h5_file *f, const char *name, h5_items items, h5_mover from, error *err);
status h5_read_items_by(h5_file *f, const char *name, h5_items items, h5_mover to, error *err);

/* The bytes of a dataset that this rank writes for all. */
typedef struct h5_share {
  size_t offset, bytes;
} h5_share;

h5_share h5_share_of(h5_file *f, const char *name, h5_items items); /* Not collective. */

/* As h5_write_items_by, but leaves those bytes in `share`, and writes nothing. */
status h5_gather_share(h5_file *f, const char *name, h5_items items, h5_mover from, void *share, error *err);

/* Copies the first rows of a dataset to its namesake in another file. If `to` has a longer second axis, each row goes
 * to the start of its new one, and if it has a shorter one, each is cut. */
status h5_copy_rows(h5_file *from, h5_file *to, const char *name, int64_t rows, error *err);

/* Replaces keys by their positions among those of all ranks. Keys are rising, not negative, and on just one rank. */
status h5_number_items(const comm *ranks, global_id *keys, int64_t count, int64_t *total, error *err);
