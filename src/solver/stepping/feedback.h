/* The host's part of a run backwards: the derivative of the misfit that receivers feed into the kernels, and what comes
 * out at the sources. */
#pragma once

#include "solver/lists/sources.h"

typedef struct feedback {
  const domain *domain;
  const sources *sources;

  const double *seeds; /* Borrowed: [receiver][sample][UNKNOWNS]. */

  /* The derivative with respect to what each source adds to each unknown, in each of its steps. */
  int64_t *first_step; /* Of each source, in the problem's order, and then the end. */
  double (*amounts)[UNKNOWNS];
} feedback;

double feedback_bytes(const domain *d);

/* Borrows both. Free it after a failure too. */
status feedback_create(const domain *d, const sources *s, feedback *out, error *err);

/* Keeps the kernels' pool `amount_bar`, which takes sources_bytes. */
void feedback_collect(const feedback *f, int64_t tick, int due, const void *pool);

void feedback_free(feedback *f); /* Accepts a zeroed value. */
