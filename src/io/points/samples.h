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
} time_samples;

/* Each row has a time and a value if `timed`, and else only a value. Lines of words may come first. Release `out` with
 * time_samples_free, after a failure too. */
status time_samples_read(const char *path, bool timed, time_samples *out, error *err);

void time_samples_free(time_samples *s);
