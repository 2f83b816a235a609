/* The host's part of a run backwards: the derivative of the misfit that receivers feed into the kernels, and what comes
 * out at the sources. */
#pragma once

#include "solver/lists/sources.h"

typedef struct feedback {
  const domain *domain;
  const sources *sources;
  const double *seeds; /* Borrowed: [receiver][sample][UNKNOWNS]. */

  /* For each cluster, the derivative with respect to its sources' amounts, as [step][entry][UNKNOWNS]. */
  double *amounts[LTS_MAX_CLUSTERS];
} feedback;

double feedback_bytes(const domain *d, const sources *s);

/* Borrows both. Free it after a failure too. */
status feedback_create(const domain *d, const sources *s, feedback *out, error *err);

/* Keeps the kernels' pool `amount_bar`, which takes sources_bytes. */
void feedback_collect(const feedback *f, int64_t tick, int due, const void *pool);

/* The derivative with respect to what a source adds to each unknown, in one of its cell's steps. */
void feedback_of_source(const feedback *f, int64_t source, int64_t step, double derivative[UNKNOWNS]);

void feedback_free(feedback *f); /* Accepts a zeroed value. */
