/* How far the solution is from a field given by formula. */
#pragma once

#include "solver/solver.h"

/* Relative L2 norms over the mesh, of the six stresses together and of the three velocities together. */
typedef struct field_error {
  double stress, velocity;
} field_error;

/* Collective, at a sync tick. The bits do not depend on the ranks. A norm is not finite if the field's is 0. */
status field_error_measure(const problem *p, solver *s, field exact, field_error *out, error *err);
