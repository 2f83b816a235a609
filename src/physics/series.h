/* Evaluates the Taylor series that the kernels leave at a receiver. */
#pragma once

#include "solver/device/points.h"

/* The velocity's rate and integral count time in steps. */
typedef struct series_value {
  double values[COMPONENTS], rate[3], integral[3];
} series_value;

/* It runs for every sample of every receiver, so it is looked up once. */
typedef struct series_kernel {
  const tg_kernel *kernel;
  int series, share, values, rate, integral; /* The positions of its arguments. */
} series_kernel;

series_kernel series_kernel_of(const tg_program *points);

/* After a share of the cell's step. */
series_value series_evaluate(const series_kernel *k, const double *series, double share);
