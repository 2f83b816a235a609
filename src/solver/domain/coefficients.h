/* Fills what the kernels know of each cell: its step and shape, and its equation's coefficients. */
#pragma once

#include "solver/domain/domain.h"

void coefficients_fill(const domain *d);

/* After an adjoint run: brings to the host the adjoint of every array that an update only reads, of the terms too. */
status coefficients_fetch_adjoints(const domain *d, error *err);

/* Puts a cell's where its equation's `fill` puts the coefficients. It leaves alone those that have none. */
void coefficients_read_adjoints(const domain *d, local_index cell, double *adjoints);
