/* A material's constants, and what follows from them. */
#pragma once

#include "physics/components.h"

#include <math.h>

/* With attenuation the moduli are the unrelaxed ones, which the highest frequencies see. */
struct material {
  double rho, lambda, mu; /* mu is 0 in a fluid. */
  double qp, qs;          /* 0 is no loss. They are equal in an anisotropic solid. */
  /* NULL, or borrowed: 6 x 6 constants in the order of the stresses, which take engineering strains. lambda + 2 mu is
   * then rho times the square of the fastest qP speed, and mu that of the slowest qS speed. */
  const double *stiffness;
};

static inline bool material_is_fluid(const material *m) { return !(m->mu > 0); }
static inline double material_vp(const material *m) { return sqrt((m->lambda + 2 * m->mu) / m->rho); }
static inline double material_vs(const material *m) { return sqrt(m->mu / m->rho); }
static inline double material_zp(const material *m) { return m->rho * material_vp(m); }
static inline double material_zs(const material *m) { return sqrt(m->rho * m->mu); }

static inline double material_slowest_speed(const material *m) {
  return material_is_fluid(m) ? material_vp(m) : material_vs(m);
}

static inline double material_slowest_impedance(const material *m) { return m->rho * material_slowest_speed(m); }
