/* What the kernels know of each cell: its step, shape and material, and the impedances at its faces. */
#pragma once

#include "solver/store.h"

void coefficients_fill(const problem *p, const lts_clusters *c, const store *s);

/* Whether this is a fluid's side on an anisotropic solid. Such a solid answers a normal push obliquely. */
bool coefficients_side_leans(const problem *p, local_index side);

/* With Z the sum of both impedances, the fluid reads what the solid sends along Z^-1 n, scaled to n + `direction`. */
typedef struct lean {
  double direction[3];
  double other_zp; /* That of the isotropic solid that would give way as much. */
} lean;

lean coefficients_lean(const problem *p, local_index side);
