/* What follows from a material's constants. */
#pragma once

#include "solver/problem.h"

#include <math.h>

/* Each kind has kernels of its own. The first two have slots of their own too; the third uses the first's. */
typedef enum cell_kind { CELL_ELASTIC, CELL_ACOUSTIC, CELL_ANISOTROPIC, CELL_KINDS } cell_kind;

/* The kernels that a cell needs. An isotropic solid needs the general ones too, if it touches an anisotropic one. */
cell_kind problem_cell_kind(const problem *p, local_index cell);

/* CELL_ELASTIC for any solid, or CELL_ACOUSTIC. */
static inline cell_kind material_kind(const material *m) { return m->mu > 0 ? CELL_ELASTIC : CELL_ACOUSTIC; }
static inline cell_kind kind_of_material(cell_kind kind) { return kind == CELL_ACOUSTIC ? kind : CELL_ELASTIC; }
static inline double material_vp(const material *m) { return sqrt((m->lambda + 2 * m->mu) / m->rho); }
static inline double material_zp(const material *m) { return m->rho * material_vp(m); }
static inline double material_zs(const material *m) { return sqrt(m->rho * m->mu); }

/* Of S in a solid, and of P in a fluid. */
static inline double material_slowest_speed(const material *m) {
  return material_kind(m) == CELL_ELASTIC ? sqrt(m->mu / m->rho) : material_vp(m);
}

static inline double material_slowest_impedance(const material *m) { return m->rho * material_slowest_speed(m); }
