/* Runs a problem forwards and then backwards, which gives the exact derivative of a function of what its streams put
 * out, with respect to its coefficients and to what the streams take in. The time step and the clusters are held fixed.
 * It needs double precision, and starts from rest. physics/gradient.h says what the derivatives are.
 *
 * Like solver.h, it opens no file. Its calls are collective, but for adjoint_supports, adjoint_describe,
 * adjoint_destroy and those that say so. Results have the same bits on any ranks and threads, and for any budget. */
#pragma once

#include "lts/reversal.h"
#include "solver/solver.h"

typedef struct adjoint adjoint;

/* Fails with BAD_INPUT if this build lacks the adjoint kernels, or the back end. */
status adjoint_supports(const problem *p, error *err);

/* Borrows all that `p` points to. It leaves out the problem's samplers, and the terms that only run forwards. `budget`
 * is the bytes that each rank may spend on the tape and on saved states of the forward run; one that is too small is
 * BAD_INPUT, and 0 takes half of what the machine has left, or less under a ulimit. */
status adjoint_create(const problem *p, double budget, adjoint **out, error *err);

typedef struct adjoint_report {
  reversal_plan plan; /* Its bytes are those of the largest rank. */
  double budget;
  int64_t states_on_gpu; /* Of this rank's. */
  double done;           /* The share of all the work so far, roughly, for a progress line. */
  bool forward_done, backward_done;
  double forward_seconds, repeating_seconds, reverse_seconds; /* The first pass; all others; and the reverse kernels. */
  const solver *solver;                                       /* Only to describe, verify and look into. */
} adjoint_report;

adjoint_report adjoint_describe(const adjoint *a);

/* Runs the next piece of the forward run, and hands over its samples. Call it until `forward_done`. */
status adjoint_forward(adjoint *a, error *err);

/* Then this, until `backward_done`. The streams that were taken from now give the function's derivative. */
status adjoint_backward(adjoint *a, error *err);

void adjoint_destroy(adjoint *a); /* Accepts NULL. */
