/* The law of the relaxation mechanisms, written out apart from the solver's. */
#pragma once

#include "physics/attenuation.h"

#include <complex.h>
#include <stdbool.h>

/* The P or S modulus of an unrelaxed isotropic material, for a time dependence of exp(i w t). */
static inline double complex wave_modulus(const attenuation *a, const material *m, bool shear, double complex w) {
  const relaxation_weights y = attenuation_weights(a, m);
  double complex bulk = 1, mu = 1;
  for (int l = 0; l < a->mechanisms; l++) {
    bulk -= y.bulk[l] / (1 + I * w / a->omega[l]);
    mu -= y.shear[l] / (1 + I * w / a->omega[l]);
  }
  return shear ? m->mu * mu : (m->lambda + 2 * m->mu / 3) * bulk + 4 * m->mu / 3 * mu;
}
