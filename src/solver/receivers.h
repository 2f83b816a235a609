/* Receivers. Each prediction leaves the Taylor series at their points, from which samples are taken at their own
 * times. So no output ever cuts a step. */
#pragma once

#include "solver/domain.h"
#include "solver/sample_sink.h"

typedef struct receivers {
  residents order;
  const tg_argument *series;
  int64_t *next_sample;
  sample_sink sink;
} receivers;

status receivers_create(domain *d, sample_sink sink, receivers *out, error *err);

/* Hands over the samples within the steps that the due clusters began at this tick, from the kernels' pool `series`,
 * which takes receivers_bytes. A step that reaches `end_tick` gives all that are left. */
status receivers_collect(receivers *r, const domain *d, const void *pool, int64_t tick, int due, int64_t end_tick,
                         error *err);
size_t receivers_bytes(const receivers *r, const domain *d, int due);

void receivers_free(receivers *r); /* Accepts a zeroed value. */
