/* Nearly constant Q from a few relaxation mechanisms. With weights Y, a modulus at the angular frequency w is its
 * unrelaxed value times 1 - sum of Y omega / (omega + i w). */
#pragma once

#include "solver/problem.h"

/* `mechanisms` is from 1 to MAX_MECHANISMS, and the band is in Hz. */
attenuation attenuation_over(double low, double high, double reference_frequency, int mechanisms);

/* From moduli that give the phase speeds at the reference frequency to the unrelaxed ones. */
void attenuation_unrelax(const attenuation *a, material *m);

/* What the moduli of a material with this Q are multiplied by, for that. */
double attenuation_stiffening(const attenuation *a, double q);

/* The weights of an unrelaxed material, for the isotropic part of the stress and for its deviator. */
typedef struct relaxation_weights {
  double bulk[MAX_MECHANISMS], shear[MAX_MECHANISMS];
} relaxation_weights;

relaxation_weights attenuation_weights(const attenuation *a, const material *m);

static inline bool material_attenuates(const material *m) { return m->qp > 0 || m->qs > 0; }
