/* The gradient of each source, from those of its pieces. Private to this module. */
#pragma once

#include "physics/gradient.h"
#include "setup/model.h"

/* A row has a source_gradient, and then a number for each time. */
enum { SOURCE_ROW_TIMES = sizeof(source_gradient) / sizeof(double) };

typedef struct source_sums {
  const model *model;
  const adjoint *run;
  double interval;
  int times;
  int64_t *place; /* Of each of this rank's sources: its only piece, or -1 less its row of `sums`. */
  double *sums;
  source_gradient *of_source;
} source_sums;

/* Collective. Adds up the sources that are spread, with the same bits on any ranks. Fill in the first four members, and
 * release it after a failure too. */
status source_sums_create(source_sums *s, error *err);

/* Not collective. For one of this rank's sources. */
status source_sums_times(const source_sums *s, int64_t source, double *gradient, error *err);

void source_sums_free(source_sums *s);
