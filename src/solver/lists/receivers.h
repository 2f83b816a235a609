/* Receivers. Each prediction leaves the Taylor series at their points, from which samples are taken at their own
 * times. So no output ever cuts a step. */
#pragma once

#include "solver/domain/domain.h"
#include "solver/sample_sink.h"

/* What a receiver's last series gave at the end of its step. */
typedef struct step_end {
  double displacement[3], velocity[3];
} step_end;

typedef struct receivers {
  residents order; /* With rotation, each is followed by three that give its derivatives along x, y and z. */
  const tg_argument *series;
  int64_t *next_sample; /* These two are in the problem's order. */
  step_end *ends;
  sample_sink sink;
} receivers;

status receivers_create(domain *d, sample_sink sink, receivers *out, error *err);

/* Hands over the samples within the steps that the due clusters began at this tick, from the kernels' pool `series`,
 * which takes receivers_bytes. A step that reaches `end_tick` gives all that are left. */
status receivers_collect(receivers *r, const domain *d, const void *pool, int64_t tick, int due, int64_t end_tick,
                         error *err);
size_t receivers_bytes(const receivers *r, const domain *d, int due);

/* How much of a step, which begins at a tick, has passed at a sample. */
static inline double receivers_share(const domain *d, int64_t sample, int64_t tick, int64_t period) {
  return ((double)sample * d->problem->sample_interval / d->clusters.dt - (double)tick) / (double)period;
}

/* Makes the next sample the first that is at or after this sync tick. */
void receivers_resume(receivers *r, const domain *d, int64_t tick);

void receivers_free(receivers *r); /* Accepts a zeroed value. */
