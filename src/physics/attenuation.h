/* Nearly constant Q from a few relaxation mechanisms. With weights Y, a modulus at the angular frequency w is its
 * unrelaxed value times 1 - sum of Y omega / (omega + i w). */
#pragma once

#include "physics/material.h"

enum { MAX_MECHANISMS = 8 };

/* The relaxation mechanisms that all cells with a Q share. */
typedef struct attenuation {
  int mechanisms;                       /* 0 if no cell has a Q. */
  double band[2], reference_frequency;  /* In Hz. */
  double matched_at;                    /* The reference frequency if it is in the band, or else the band's middle. */
  double omega[MAX_MECHANISMS];         /* In rad/s. */
  double fitted_at[2 * MAX_MECHANISMS]; /* The angular frequencies at which Q is fitted. */
} attenuation;

/* The term of kernels/attenuation.tg, with that as its data. Its part of the state has, for each mechanism, the stress
 * that it has taken. */
extern const term attenuation_term;
#define MEMORY_PART "memory"

const attenuation *problem_attenuation(const problem *p); /* Without mechanisms, if it does not use the term. */

/* After an adjoint run: the part of a cell's derivative that comes through its mechanisms. It is the sum of the
 * adjoints of their coefficients, which must have been fetched, times what those would be if the cell were of this
 * material. */
struct domain;
double attenuation_weigh(const struct domain *d, local_index cell, const material *m);

/* The least Q that can be fitted. */
enum { LEAST_Q = 2 };

/* `mechanisms` is from 1 to MAX_MECHANISMS, and the band is in Hz. */
attenuation attenuation_over(double low, double high, double reference_frequency, int mechanisms);

/* From moduli that give the phase speeds at the reference frequency to the unrelaxed ones. It cannot change a
 * borrowed `stiffness`: multiply that by attenuation_stiffening. */
void attenuation_unrelax(const attenuation *a, material *m);

/* The other way, for an isotropic material. */
void attenuation_relax(const attenuation *a, material *m);

/* What the moduli of a material with this Q are multiplied by, for that. */
double attenuation_stiffening(const attenuation *a, double q);

/* The weights of an unrelaxed material, for the isotropic part of the stress and for its deviator. None is
 * negative, and each kind sums to less than 1, so no strain gains energy: a qp above 3/4 (vp / vs)^2 qs, which would
 * need that, is lowered to it. */
typedef struct relaxation_weights {
  double bulk[MAX_MECHANISMS], shear[MAX_MECHANISMS];
} relaxation_weights;

relaxation_weights attenuation_weights(const attenuation *a, const material *m);

/* Those of its P wave, which are a mean of the two. */
void attenuation_p_weights(const material *m, const relaxation_weights *w, double p[MAX_MECHANISMS]);

enum { BAND_SAMPLES_PER_MECHANISM = 8, MAX_BAND_SAMPLES = BAND_SAMPLES_PER_MECHANISM * MAX_MECHANISMS + 1 };

/* What a mechanism of unit weight takes from a modulus, at frequencies all over the band. */
typedef struct attenuation_band {
  attenuation attenuation;
  int count;
  double real[MAX_BAND_SAMPLES][MAX_MECHANISMS], imaginary[MAX_BAND_SAMPLES][MAX_MECHANISMS];
} attenuation_band;

attenuation_band attenuation_sample_band(const attenuation *a);

/* The largest relative difference, over the band, between the Q that an unrelaxed material has and its qp or qs. */
double attenuation_misfit(const attenuation_band *band, const material *m);

/* The same for one Q by itself: the part that more mechanisms would mend. The rest is that of a qp near its limit,
 * which cannot be constant with no loss in compression. */
double attenuation_fit_error(const attenuation *a, double q);

static inline bool material_attenuates(const material *m) { return m->qp > 0 || m->qs > 0; }

/* Infinite if it has none. */
static inline double material_least_q(const material *m) {
  return fmin(m->qp > 0 ? m->qp : INFINITY, m->qs > 0 ? m->qs : INFINITY);
}
