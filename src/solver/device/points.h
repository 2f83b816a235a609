/* Calls the kernels of kernels/points.tg, on one cell. Coefficients are q[UNKNOWNS][rows], in a fluid too. */
#pragma once

#include "solver/problem.h"

#include <tensorgen/runtime.h>

enum {
  MAX_ROWS = MAX_ORDER * (MAX_ORDER + 1) * (MAX_ORDER + 2) / 6,
  MAX_BASIS = MAX_ROWS * (MAX_ORDER + 3) / 4, /* The rows of all degrees. */
  MAX_COEFFICIENTS = UNKNOWNS * MAX_ROWS
};

static inline int rows_at_order(int order) { return order * (order + 1) * (order + 2) / 6; }

/* The basis at a point for each degree from 0 up, which is at most MAX_BASIS numbers. The rows of the solution's own
 * degree come last, from points_basis_start on. The slope is along a direction of the barycentric coordinates. */
static inline int points_basis_start(int order) { return (order - 1) * rows_at_order(order) / 4; }
void points_basis(const tg_program *points, const double barycentric[4], double *basis);
void points_basis_slope(const tg_program *points, const double barycentric[4], const double direction[4],
                        double *basis);

/* The projection of a delta function, as one number for each row. */
void points_delta(const tg_program *points, const double barycentric[4], double volume, double *delta);

void points_evaluate(const tg_program *points, const double barycentric[4], const double *q, double values[UNKNOWNS]);

/* A node for each row, and the coefficients that take the values nodal[rows][UNKNOWNS] there. */
void points_nodes(const tg_program *points, double (*nodes)[4]);
void points_interpolate(const tg_program *points, const double *nodal, double *q);

/* The velocity's rate and integral count time in steps. */
typedef struct series_value {
  double values[UNKNOWNS], rate[3], integral[3];
} series_value;

/* Its kernel runs for every sample of every receiver, so it is looked up once. */
typedef struct series_sampler {
  const tg_kernel *kernel;
  int series, share, values, rate, integral; /* The positions of its arguments. */
} series_sampler;

series_sampler points_sampler(const tg_program *points);

/* Of a receiver's series, after a share of its cell's step. */
series_value points_sample(const series_sampler *s, const double *series, double share);

typedef struct cell_energy {
  double kinetic, strain;
} cell_energy;

cell_energy points_energy(const tg_program *points, const double *q, double volume, const material *m);
