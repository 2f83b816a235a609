/* Fills what the kernels know of each cell: its step and shape, and its equation's coefficients. */
#pragma once

#include "solver/domain/domain.h"

void coefficients_fill(const domain *d);

/* For each set, in the order of its equation's coefficients. NULL for one that has no adjoint. */
typedef struct coefficient_adjoints {
  const array *of[MAX_SETS][MAX_COEFFICIENT_ARRAYS];
} coefficient_adjoints;

/* After an adjoint run: brings to the host the adjoint of every array that an update only reads, of the terms too. */
status coefficients_fetch_adjoints(const domain *d, coefficient_adjoints *out, error *err);

/* Puts a cell's where its equation's `fill` puts the coefficients. It leaves alone those that have none. */
void coefficients_read_adjoints(const domain *d, const coefficient_adjoints *all, local_index cell, double *adjoints);
