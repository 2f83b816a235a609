/* Receivers. Each prediction leaves the Taylor series at their points, from which samples are taken at their own
 * times. So no output ever cuts a step. */
#pragma once

#include "solver/device/points.h"
#include "solver/domain/domain.h"
#include "solver/sample_sink.h"

/* What a receiver's last series gave at the end of its step. */
typedef struct step_end {
  double displacement[3], velocity[3];
} step_end;

typedef struct receivers {
  cluster_order order; /* With rotation, each is followed by three that give its derivatives along x, y and z. */
  const tg_argument *series;
  series_sampler sampler;
  step_end *ends; /* In the problem's order. */
  double *peaks;  /* Likewise: the greatest speed at any of those ends. */
  sample_sink sink;
} receivers;

status receivers_create(domain *d, sample_sink sink, receivers *out, error *err); /* Free it after a failure too. */

/* Hands over the samples within the steps that the due clusters began at this tick, from the kernels' pool `series`,
 * which takes receivers_bytes.  */
status receivers_collect(receivers *r, const domain *d, const void *pool, int64_t tick, int due, error *err);
size_t receivers_bytes(const receivers *r, const domain *d, int due);

/* The transpose of that, without rotation: writes the pool `series_bar` from the derivative of some function with
 * respect to the samples, seeds[receiver][sample][UNKNOWNS]. */
void receivers_seed(const receivers *r, const domain *d, const double *seeds, int64_t tick, int due, void *pool);

void receivers_free(receivers *r); /* Accepts a zeroed value. */
