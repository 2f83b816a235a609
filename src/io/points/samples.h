/* A time function as a table of numbers. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

enum { SAMPLES_MAX_MIB = 64 };

/* Samples cancel if their area is under this share of the area of their absolute values. */
static const double SAMPLES_CANCEL_BELOW = 0.01;

typedef struct time_samples {
  int64_t count;
  double *values, *times; /* The times rise, or are NULL. */
  double interval;        /* Between the values, if they have no times. */
} time_samples;

/* With an `interval` above 0 each row has only a value. Otherwise it has a time too, unless the file gives the
 * interval: on a line like "dt = 0.01", or as its first number. Lines of words may come first, and a header may say
 * which columns are meant, unless `as_version1`: the release of that format knew no header. Release `out` with
 * time_samples_free, after a failure too. */
status time_samples_read(const char *path, double interval, bool as_version1, time_samples *out, error *err);

/* Drops the first value if it is the interval again, and the next is about 0. */
void time_samples_drop_interval(time_samples *s);

void time_samples_free(time_samples *s);
