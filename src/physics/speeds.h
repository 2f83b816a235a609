/* How fast each cell moves. */
#pragma once

#include "solver/solver.h"

/* Collective, at a sync tick. The root of the mean square of the velocity in each cell. It costs as much as the
 * energies. */
status speeds_of_cells(const problem *p, solver *s, double *speeds, error *err);
