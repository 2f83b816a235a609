/* HDF5 files that a kill cannot damage. No other module calls the library; h5_input.h reads the files of others.
 *
 * Rank 0 lays a new file out in a draft, with every dataset at its full size. The disk is then reserved, all ranks open
 * the draft, and from there on only the values in datasets change. Publishing renames the draft over any older file.
 * Files carry no time stamps, and values that were never written read as 0.
 *
 * What returns a status is collective, and fails on every rank or on none. What returns nothing is not collective,
 * and leaves a failure for the next status to report. Call all from the main thread, with no message in flight. */
#pragma once

#include "comm/comm.h"

#include <stdio.h>

typedef struct h5_file h5_file;

typedef enum h5_type { H5_UINT8, H5_INT32, H5_INT64, H5_UINT64, H5_FLOAT, H5_DOUBLE } h5_type;

enum { H5_MAX_AXES = 4 };

/* A *row* is all that has one index along the first axis. With no axes it is one number. */
typedef struct h5_shape {
  h5_type type;
  int axes;
  int64_t size[H5_MAX_AXES];
} h5_shape;

/* A table of one column has one axis. */
static inline h5_shape h5_table_shape(h5_type type, int64_t rows, int columns) {
  return (h5_shape){type, columns > 1 ? 2 : 1, {rows, columns}};
}

/* Begins the layout of a file of about so many bytes, which set its stripes on a parallel file system. Call h5_close
 * after a failure too, as after h5_open. */
status h5_create(const comm *ranks, const char *path, double bytes, h5_file **out, error *err);

/* The same at directory/name, with the attribute `format_version`. */
status h5_create_result(const comm *ranks, const char *directory, const char *name, int version, double bytes,
                        h5_file **out, error *err);

/* Not collective. Begins a file that stays in memory, for one rank: HDF5 does not recover from a full disk. It takes
 * the calls of the layout, and then h5_copy_image and h5_close. NULL if memory runs out. */
h5_file *h5_create_in_memory(void);

/* Writes the bytes of such a file to a stream. False if memory ran out, here or in the layout. */
bool h5_copy_image(h5_file *f, FILE *stream);

/* The layout. Only rank 0's arguments count. Names are paths such as "/a/b", whose groups are made as needed. */
void h5_add_dataset(h5_file *f, const char *name, h5_shape shape, const void *values); /* `values` may be NULL. */
void h5_add_converted(h5_file *f, const char *name, h5_shape shape, h5_type given, const void *values);
void h5_add_texts(h5_file *f, const char *name, int64_t count, size_t width, const char *texts); /* Padded with 0. */

/* Attributes of a group or dataset. They are part of the layout too. Text has a fixed length, but for the last. */
void h5_set(h5_file *f, const char *object, const char *name, h5_shape shape, const void *values);
void h5_set_integer(h5_file *f, const char *object, const char *name, int64_t value);
void h5_set_number(h5_file *f, const char *object, const char *name, double value);
void h5_set_text(h5_file *f, const char *object, const char *name, const char *text);
void h5_set_variable_text(h5_file *f, const char *object, const char *name, const char *text);

/* Ends the layout. A disk without room for the whole file fails here. */
status h5_reserve(h5_file *f, error *err);

/* Returns when all that was written is on the disk. */
status h5_sync(h5_file *f, error *err);

/* Gives the draft its name. The file stays open. Sync first if it replaces one that must outlast a power cut. */
status h5_publish(h5_file *f, error *err);

/* Opens a file that was published. Failures to open or read are BAD_INPUT. */
status h5_open(const comm *ranks, const char *path, bool writable, h5_file **out, error *err);

/* An absent dataset has -1 axes, and is no failure. */
h5_shape h5_shape_of(h5_file *f, const char *name);
size_t h5_row_bytes(h5_shape shape);

/* A box of values, of the dataset's own type. `start` and `count` have a number for each of the first `axes` axes, and
 * the others are taken whole. */
void h5_write(h5_file *f, const char *name, int axes, const int64_t *start, const int64_t *count, const void *values);
void h5_read(h5_file *f, const char *name, int axes, const int64_t *start, const int64_t *count, void *values);

bool h5_has_attribute(h5_file *f, const char *object, const char *name);

/* An attribute that is absent, or has another number of values, is a failure. The last two then give 0. */
void h5_get(h5_file *f, const char *object, const char *name, h5_shape shape, void *values);
int64_t h5_get_integer(h5_file *f, const char *object, const char *name);
double h5_get_number(h5_file *f, const char *object, const char *name);

/* Changes an integer attribute after the layout, such as a count of finished rows. It keeps its place in the file. */
status h5_update_integer(h5_file *f, const char *object, const char *name, int64_t value, error *err);

/* Reports the first failure so far. The second is not collective, and knows only this rank's. */
status h5_check(h5_file *f, error *err);
status h5_own_failure(const h5_file *f, error *err);

const comm *h5_ranks(const h5_file *f);

/* Collective. Removes a draft that was not published. Accepts NULL. */
void h5_close(h5_file *f);
