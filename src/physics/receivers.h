/* Receivers: the term of kernels/receivers.tg. Each prediction leaves the Taylor series at their points, from which
 * samples are taken at their own times. So no output ever cuts a step. */
#pragma once

#include "physics/components.h"
#include "solver/solver.h"

/* A sample has the components, three vectors and the strain tensor. The rotation is half the curl of the velocity, in
 * rad/s. */
enum {
  DISPLACEMENT = COMPONENTS,
  ACCELERATION = DISPLACEMENT + 3,
  ROTATION = ACCELERATION + 3,
  STRAIN = ROTATION + 3,
  SAMPLE_VALUES = STRAIN + STRESSES
};

/* It is called in order of time, on the thread that steps. A status other than OK stops the run. At a sync tick all
 * that lies before its time has been handed over, and nothing else; only the last also gives what is at its time. */
typedef struct sample_sink {
  status (*take)(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES], error *err);
  void *context;
} sample_sink;

/* The term's data: those in this rank's part. */
typedef struct receiver_set {
  int64_t count;
  const mesh_point *points;
  const global_id *ids; /* Their rising numbers among those of all ranks. On one rank it may be NULL. */
  double interval;      /* Samples are at 0, interval, ... up to end_time. */
  bool rotation;        /* Whether samples have it, unless the run is an adjoint one. It costs four times as much. */
  bool strain;          /* Likewise, in any run. It costs as much as rotation if some rock can yield. */
  field first_memory;   /* For the strain: what the mechanisms of Q hold at the start. Its size is 0 if nothing. */
  sample_sink sink;
} receiver_set;

extern const term receivers_term;

/* The rest are for a solver that has the term. None is collective. */

/* The greatest speed that a receiver has had at the end of a step. */
double receivers_peak(const solver *s, int64_t receiver);
void receivers_set_peak(solver *s, int64_t receiver, double speed);

/* Borrows what a run backwards feeds in: the derivative of some function by the samples,
 * [receiver][sample][COMPONENTS]. */
void receivers_set_adjoint_sources(const solver *s, const double *derivative);
