/* What the kernels know of each cell: its step, shape and material, and the impedances at its faces. */
#pragma once

#include "solver/anisotropy.h"
#include "solver/domain/store.h"

/* All that a cell's coefficients follow from, but for its step. */
typedef struct surroundings {
  cell_kind kind;
  cell_geometry geometry;
  const material *own;
  const material *across[CELL_FACES]; /* NULL at a free surface, and `own` at an absorbing one. */
} surroundings;

surroundings surroundings_of(const problem *p, local_index cell);

/* Named as in kernels/. A kind takes those that its kernels have. The last five have the shape that the kind's material
 * law gives them. */
typedef struct coefficients {
  double step, gradient[3][3], normal[4][3], buoyancy, zp, root_mass;
  double lambda, other_zp[4], yield_p[4];
  double moduli[STIFFNESS_SIZE], impedance[4 * VX], other_impedance[4 * VX], yield[4 * VX];
  double root_compliance[STIFFNESS_SIZE];
} coefficients;

coefficients coefficients_of(const surroundings *s, double step);

void coefficients_fill(const problem *p, const lts_clusters *c, const store *s);

/* The arrays of one kind whose names are those of the coefficients and a suffix, or NULL. */
enum { COEFFICIENT_ARRAYS = 14 };
typedef struct coefficient_arrays {
  const array *of[COEFFICIENT_ARRAYS];
} coefficient_arrays;

coefficient_arrays coefficients_find(const store *s, cell_kind kind, const char *suffix);
coefficients coefficients_read(const store *s, const coefficient_arrays *arrays, int64_t element);

/* The sum of `weights` times the change from `from` to `to`. */
double coefficients_weigh(const coefficients *weights, const coefficients *from, const coefficients *to);

/* Whether this is a fluid's side on an anisotropic solid. Such a solid answers a normal push obliquely. */
bool coefficients_side_leans(const problem *p, local_index side);

/* With Z the sum of both impedances, the fluid reads what the solid sends along Z^-1 n, scaled to n + `direction`.
 * Neither member depends on the fluid. */
typedef struct lean {
  double direction[3];
  double other_zp; /* That of the isotropic solid that would give way as much. */
} lean;

lean coefficients_lean(const surroundings *s, int face);
