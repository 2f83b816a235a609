/* Reads HDF5 files that another program wrote, or that a user may have changed. Numbers are converted from whatever
 * type they have. Nothing here words a failure: the caller knows what the file should be, and so the remedy.
 *
 * Only opening and closing are collective. The other calls take NULL for a file, and then find nothing. */
#pragma once

#include "hdf5/h5_file.h"

bool h5_is_hdf5(const char *path);

/* NULL if HDF5 cannot open it. Release it with h5_close. */
h5_file *h5_open_input(const comm *ranks, const char *path);

int64_t h5_file_bytes(const h5_file *f);

/* Whether it has a group or a dataset of this name. */
bool h5_has(const h5_file *f, const char *name);

typedef enum h5_kind { H5_OTHER, H5_SIGNED, H5_UNSIGNED, H5_REAL } h5_kind;

typedef struct h5_dataset {
  int axes;                  /* -1 if there is no such dataset. */
  int64_t size[H5_MAX_AXES]; /* 1 along an axis that it lacks. */
  int64_t count;             /* Of all its values, or -1. */
  h5_kind kind;
  size_t bytes; /* Of one value. */
} h5_dataset;

h5_dataset h5_describe(const h5_file *f, const char *name);

/* Whether it is a list of values, or has rows of them. */
static inline bool h5_is_table(const h5_dataset *d) { return d->axes == 1 || d->axes == 2; }

/* `count` rows from `first` on, or all the values. False if they cannot be read as numbers. */
bool h5_read_rows(const h5_file *f, const char *name, int64_t first, int64_t count, h5_type type, void *values);
bool h5_read_all(const h5_file *f, const char *name, h5_type type, void *values);

/* Of a dataset of records. A member of a member is written "normal.x". The second reads it from every record. */
bool h5_has_member(const h5_file *f, const char *name, const char *member);
bool h5_read_member(const h5_file *f, const char *name, const char *member, double *values);

/* An attribute of the file, or NAN. */
double h5_find_number(const h5_file *f, const char *name);

/* The same for a short text of fixed or variable length: "" if it is absent, and "?" if it cannot be read. */
typedef struct h5_word {
  char text[32];
} h5_word;

h5_word h5_find_word(const h5_file *f, const char *name);
