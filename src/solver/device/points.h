/* Calls the kernels of kernels/points.tg, on one cell. Coefficients are q[COMPONENTS][rows], whatever the equation. */
#pragma once

#include "solver/problem.h"

#include <tensorgen/runtime.h>

enum {
  MAX_ROWS = MAX_ORDER * (MAX_ORDER + 1) * (MAX_ORDER + 2) / 6,
  MAX_BASIS = MAX_ROWS * (MAX_ORDER + 3) / 4, /* The rows of all degrees. */
  MAX_CELL_VALUES = COMPONENTS * MAX_ROWS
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

void points_evaluate(const tg_program *points, const double barycentric[4], const double *q, double values[COMPONENTS]);

/* A node for each row, and the coefficients that take the values nodal[rows][COMPONENTS] there. */
void points_nodes(const tg_program *points, double (*nodes)[4]);
void points_interpolate(const tg_program *points, const double *nodal, double *q);

/* An argument of any other kernel there. */
typedef struct points_argument {
  const char *name;
  const void *data;
} points_argument;

void points_call(const tg_program *points, const char *kernel, const points_argument *given); /* Up to a NULL name. */
