/* Checks of adjoint runs on the coupled case, against plain forward runs. For plain programs under mpirun. */
#pragma once

#include "trial.h"

#include "physics/gradient.h"

enum { MOST_SAMPLES = 64 }; /* Of each receiver. */

typedef struct gradient_case {
  int order, rate;
  bool rich; /* With attenuation, anisotropy, and a viscous sponge. */
  const char *backend;
  int mechanisms; /* Of a rich case. */
  bool mixed;     /* Cells start late, and have any order up to `order` that the back end has adjoints of. */
} gradient_case;

/* Random weights times the samples of random sources, against the gradient of those weights times the sources. */
void check_dot_products(const comm *ranks, gradient_case c);

/* What is left of a misfit after its first-order term falls fourfold as the change is halved. */
void check_taylor_remainders(const comm *ranks, gradient_case c);

/* On `cuts` different cuts, each with another comm mode, and some with a budget that repeats more. */
void check_same_bits(const comm *ranks, gradient_case c, int cuts);

/* The forward kernels skip a large fault outside the time of its slip, which must not change any gradient. */
void check_many_sources(const comm *ranks, gradient_case c);

/* Sets a run up with an automatic budget, which may fail, and hands it to `use` unless that is NULL. */
status try_adjoint(const comm *ranks, gradient_case c, void (*use)(adjoint *a), error *err);
