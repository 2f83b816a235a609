/* The exact gradient of any function of the receivers' samples, by running a problem forwards and then backwards. The
 * time step, the clusters, Q and the sponge are held fixed. It needs double precision, and starts from rest.
 *
 * Like solver.h, it opens no file. Its calls are collective, but for adjoint_supports, adjoint_describe,
 * adjoint_destroy and those that say so. Results have the same bits on any ranks and threads, and for any budget. */
#pragma once

#include "lts/reversal.h"
#include "solver/solver.h"

typedef struct adjoint adjoint;

/* Fails with BAD_INPUT if this build lacks the adjoint kernels, or the back end. */
status adjoint_supports(int order, const char *backend_name, error *err);

/* Borrows all that `p` points to. It ignores the problem's surveys, watched sides and rotation. `budget` is the bytes
 * that each rank may spend on the tape and on snapshots of the forward run; one that is too small is BAD_INPUT, and 0
 * takes half of what the machine has left, or less under a ulimit. */
status adjoint_create(const problem *p, sample_sink samples, double budget, adjoint **out, error *err);

typedef struct adjoint_report {
  reversal_plan plan; /* Its bytes are those of the largest rank. */
  double budget;
  int64_t snapshots_on_gpu; /* Of this rank's. */
  double done;              /* The share of all the work so far, roughly, for a progress line. */
  bool forward_done, backward_done;
  double forward_seconds, repeating_seconds, reverse_seconds; /* The first pass; all others; and the reverse kernels. */
  const solver *solver;                                       /* For solver_describe and solver_verify only. */
} adjoint_report;

adjoint_report adjoint_describe(const adjoint *a);

/* Runs the next piece of the forward run, and hands over its samples. Call it until `forward_done`. */
status adjoint_forward(adjoint *a, error *err);

/* Then this, until `backward_done`. `seeds` is the function's derivative with respect to this rank's samples, as
 * [receiver][sample][UNKNOWNS]. Give the same at each call. */
status adjoint_backward(adjoint *a, const double *seeds, error *err);

/* The rest are for afterwards. */

typedef enum cell_parameter { PARAMETER_RHO, PARAMETER_VP, PARAMETER_VS, CELL_PARAMETERS } cell_parameter;

/* For each of this rank's cells, with the other two parameters fixed. With a Q, the speeds are those at the reference
 * frequency. A fluid has 0 for vs, and an anisotropic cell NaN for all. */
status adjoint_cell_gradient(adjoint *a, double (*gradient)[CELL_PARAMETERS], error *err);

typedef struct source_gradient {
  double moment[6], force[3]; /* xy stands for both xy and yx. */
} source_gradient;

/* Not collective. For one of this rank's sources. */
source_gradient adjoint_source_gradient(const adjoint *a, int64_t source);

/* Not collective. The derivative with respect to the source's time function g at the times 0, interval, ..., for a
 * change of g that is linear between those times, and 0 before the first and after the last. */
status adjoint_time_gradient(const adjoint *a, int64_t source, double interval, int64_t count, double *gradient,
                             error *err);

void adjoint_destroy(adjoint *a); /* Accepts NULL. */
