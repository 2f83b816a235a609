/* Checks of adjoint runs on the coupled case, against plain forward runs. For plain programs under mpirun. */
#pragma once

#include "trial.h"

typedef struct gradient_case {
  int order, rate;
  bool rich; /* With attenuation, anisotropy and a sponge. */
  const char *backend;
} gradient_case;

/* Random weights times the samples of random sources, against the gradient of those weights times the sources. */
void check_dot_products(const comm *ranks, gradient_case c);

/* What is left of a misfit after its first-order term falls fourfold as the change is halved. */
void check_taylor_remainders(const comm *ranks, gradient_case c);

/* On `cuts` different cuts, each with another comm mode, and some with a budget that repeats more. */
void check_same_bits(const comm *ranks, gradient_case c, int cuts);
