/* The relative L2 difference of two solutions, for the six stresses together and the three velocities together. */
#pragma once

#include "physics/material.h"

typedef struct misfit {
  double difference[2], reference[2]; /* Sums of squares. */
} misfit;

void misfit_add(misfit *m, const double values[COMPONENTS], const double reference[COMPONENTS], double weight);

/* These are NaN or infinite, and so fail every bound, if the reference is zero or a value is NaN. */
double misfit_stress(misfit m);
double misfit_velocity(misfit m);
double misfit_worst(misfit m);

double worse(double a, double b); /* The larger, or NaN if either is. */
