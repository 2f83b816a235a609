/* The exact gradient of any function of the receivers' samples, from an adjoint run. Q and the terms that damp are held
 * fixed. The calls are collective, unless they say otherwise. */
#pragma once

#include "physics/material.h"
#include "solver/adjoint.h"

/* As adjoint_backward. `derivative` is the function's, by this rank's samples, as [receiver][sample][COMPONENTS]. Give
 * the same at each call. */
status gradient_backward(adjoint *a, const double *derivative, error *err);

/* The rest are for afterwards. */

typedef enum cell_parameter { PARAMETER_RHO, PARAMETER_VP, PARAMETER_VS, CELL_PARAMETERS } cell_parameter;

/* For each of this rank's cells, with the other two parameters fixed. With a Q, the speeds are those at the reference
 * frequency. A fluid has 0 for vs, and an anisotropic cell NaN for all. */
status adjoint_cell_gradient(const adjoint *a, double (*gradient)[CELL_PARAMETERS], error *err);

typedef struct source_gradient {
  double moment[STRESSES], force[3]; /* xy stands for both xy and yx. */
  double position[3];                /* Zeros, unless the sources have slopes. */
  double time;                       /* By a delay of the time function. */
} source_gradient;

/* Not collective. For one of this rank's sources. */
source_gradient adjoint_source_gradient(const adjoint *a, int64_t source);

/* Not collective. The derivative with respect to the source's time function g at the times 0, interval, ..., for a
 * change of g that is linear between those times, and 0 before the first and after the last. */
status adjoint_time_gradient(const adjoint *a, int64_t source, double interval, int64_t count, double *gradient,
                             error *err);

/* Not collective. How much the function changes, through one source alone, when its cell goes from one material to
 * another. */
double adjoint_source_change(const adjoint *a, int64_t source, const material *from, const material *to);
