/* The host's part of a tick backwards. Receivers feed the derivative of the misfit into the kernels, and what comes out
 * at the sources is kept. */
#pragma once

#include "solver/lists/receivers.h"
#include "solver/lists/sources.h"

typedef struct feedback {
  const domain *domain;
  const sources *sources;
  const receivers *receivers;
  int64_t end_tick;
  const double *seeds; /* Borrowed: [receiver][sample][UNKNOWNS]. */

  /* The derivative with respect to what each source adds to each unknown, in each of its steps. */
  int64_t *first_step; /* Of each source, in the problem's order, and then the end. */
  double (*amounts)[UNKNOWNS];
} feedback;

double feedback_bytes(const domain *d, int64_t end_tick);

/* Borrows all three. Free it after a failure too. */
status feedback_create(const domain *d, const sources *s, const receivers *r, int64_t end_tick, feedback *out,
                       error *err);

/* Writes the kernels' pool `series_bar`, which takes receivers_bytes, and reads `amount_bar`, of sources_bytes. */
void feedback_prepare(const feedback *f, int64_t tick, int due, void *pool);
void feedback_collect(const feedback *f, int64_t tick, int due, const void *pool);

void feedback_free(feedback *f); /* Accepts a zeroed value. */
