/* For weak loss, 1 / Q is the sum of Y omega w / (omega^2 + w^2). To make that constant is to approximate 1 / sqrt(w^2)
 * by a rational function, and Zolotarev's solution gives the best omega as elliptic functions. The weights for each Q
 * are then a least-squares fit at the frequencies where that solution has no error. */
#include "physics/attenuation.h"

#include "base/numbers.h"
#include "physics/material.h"

#include <complex.h>
#include <string.h>

/* The best omega rise a little as Q falls. They are placed for this Q, between those of soil and of rock. */
static const double TYPICAL_Q = 30;
/* The share of a modulus that may relax. At 1 nothing would hold a static load. */
static const double MOST_RELAXED = 0.999;

/* Jacobi's amplitude at a fraction of the quarter period, for the complementary modulus `k`, by Gauss's means. */
static double amplitude(double fraction, double k) {
  enum { STEPS = 12 };
  double arithmetic = 1, geometric = k, ratio[STEPS];
  for (int n = 0; n < STEPS; n++) {
    const double next = (arithmetic + geometric) / 2;
    ratio[n] = (arithmetic - geometric) / 2 / next;
    geometric = sqrt(arithmetic * geometric);
    arithmetic = next;
  }
  double angle = ldexp(fraction * M_PI / 2, STEPS);
  for (int n = STEPS - 1; n >= 0; n--) angle = (angle + asin(ratio[n] * sin(angle))) / 2;
  return angle;
}

attenuation attenuation_over(double low, double high, double reference_frequency, int mechanisms) {
  attenuation a = {.mechanisms = mechanisms, .band = {low, high}, .reference_frequency = reference_frequency};
  const bool is_in_band = reference_frequency >= low && reference_frequency <= high;
  a.matched_at = is_in_band ? reference_frequency : sqrt(low * high);
  /* In a narrower band the mechanisms could not be told apart. */
  const double k = fmin(low / high, 1 / (1 + mechanisms / 4.0));
  const double start = 2 * M_PI * sqrt(low * high * k);
  const double shift = 2 / M_PI * atan(1 / TYPICAL_Q);
  for (int l = 0; l < mechanisms; l++) a.omega[l] = start * tan(amplitude((2 * l + 1 + shift) / (2 * mechanisms), k));
  for (int i = 0; i < 2 * mechanisms; i++) {
    const double angle = amplitude((i + 0.5) / (2 * mechanisms), k);
    a.fitted_at[i] = start / hypot(cos(angle), k * sin(angle));
  }
  return a;
}

static double dot(const double *a, const double *b, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

static void keep_passive(const attenuation *a, double y[MAX_MECHANISMS]) {
  double sum = 0;
  for (int l = 0; l < a->mechanisms; l++) {
    if (!(y[l] > 0)) y[l] = 0;
    sum += y[l];
  }
  for (int l = 0; l < a->mechanisms && sum > MOST_RELAXED; l++) y[l] *= MOST_RELAXED / sum;
}

/* Q Im M = Re M is linear in the weights. It is solved by modified Gram-Schmidt, with the right side as a last column.
 */
static void fit(const attenuation *a, double q, double y[MAX_MECHANISMS]) {
  memset(y, 0, MAX_MECHANISMS * sizeof *y);
  if (q <= 0) return;
  const int count = a->mechanisms;
  const int rows = 2 * count;
  const double loss = 1 / q;
  double column[MAX_MECHANISMS + 1][2 * MAX_MECHANISMS], upper[MAX_MECHANISMS][MAX_MECHANISMS + 1] = {{0}};
  for (int i = 0; i < rows; i++) {
    const double w = a->fitted_at[i];
    for (int l = 0; l < count; l++)
      column[l][i] = a->omega[l] * (w + loss * a->omega[l]) / (a->omega[l] * a->omega[l] + w * w);
    column[count][i] = loss;
  }
  for (int l = 0; l < count; l++) {
    const double scale = 1 / dot(column[l], column[l], rows);
    for (int later = l + 1; later <= count; later++) {
      upper[l][later] = scale * dot(column[l], column[later], rows);
      for (int i = 0; i < rows; i++) column[later][i] -= upper[l][later] * column[l][i];
    }
  }
  for (int l = count - 1; l >= 0; l--) {
    y[l] = upper[l][count];
    for (int later = l + 1; later < count; later++) y[l] -= upper[l][later] * y[later];
  }
  keep_passive(a, y);
}

static double complex modulus(const attenuation *a, const double y[MAX_MECHANISMS], double frequency) {
  const double w = 2 * M_PI * frequency;
  double real = 1, imaginary = 0;
  for (int l = 0; l < a->mechanisms; l++) {
    const double share = y[l] * a->omega[l] / (a->omega[l] * a->omega[l] + w * w);
    real -= share * a->omega[l];
    imaginary += share * w;
  }
  return real + I * imaginary;
}

/* The phase slowness is the real part of sqrt(rho / M), and this is the square of that of sqrt(1 / M). Between the band
 * and a reference frequency outside it, the speed follows Kjartansson's power law for a constant Q. */
static double stiffening(const attenuation *a, const double y[MAX_MECHANISMS], double q) {
  const double complex relaxed = modulus(a, y, a->matched_at);
  const double dispersion = q > 0 ? pow(a->matched_at / a->reference_frequency, 2 / M_PI * atan(1 / q)) : 1;
  const double square = creal(relaxed) * creal(relaxed) + cimag(relaxed) * cimag(relaxed);
  return (sqrt(square) + creal(relaxed)) / (2 * square) * dispersion;
}

double attenuation_stiffening(const attenuation *a, double q) {
  double y[MAX_MECHANISMS];
  fit(a, q, y);
  return stiffening(a, y, q);
}

static bool has_one_q(const material *m) { return m->stiffness != NULL || m->mu == 0; }

/* The part of the P modulus that is shear. */
static double shear_share(const material *m) { return has_one_q(m) ? 0 : 4 * m->mu / (3 * m->lambda + 6 * m->mu); }

/* Sets the bulk weights to what the P wave's leave after shear, as far as that gives no gain. */
static void split(const attenuation *a, double share, const double p[MAX_MECHANISMS], relaxation_weights *w) {
  for (int l = 0; l < a->mechanisms; l++) w->bulk[l] = (p[l] - share * w->shear[l]) / (1 - share);
  keep_passive(a, w->bulk);
}

relaxation_weights attenuation_weights(const attenuation *a, const material *m) {
  relaxation_weights w = {0};
  double p[MAX_MECHANISMS];
  fit(a, m->qp, p);
  if (m->stiffness != NULL) memcpy(w.shear, p, sizeof p);
  if (!has_one_q(m)) fit(a, m->qs, w.shear);
  split(a, shear_share(m), p, &w);
  return w;
}

void attenuation_p_weights(const material *m, const relaxation_weights *w, double p[MAX_MECHANISMS]) {
  const double share = shear_share(m);
  for (int l = 0; l < MAX_MECHANISMS; l++) p[l] = share * w->shear[l] + (1 - share) * w->bulk[l];
}

/* Gives a solid this unrelaxed bulk modulus. Returns rho times the square of its P speed at the reference frequency. */
static double try_bulk(const attenuation *a, double bulk, const double p[MAX_MECHANISMS], relaxation_weights *w,
                       material *m) {
  double had[MAX_MECHANISMS];
  m->lambda = bulk - 2 * m->mu / 3;
  split(a, shear_share(m), p, w);
  attenuation_p_weights(m, w, had);
  return (m->lambda + 2 * m->mu) / stiffening(a, had, m->qp);
}

void attenuation_unrelax(const attenuation *a, material *m) {
  if (!material_attenuates(m)) return;
  double p[MAX_MECHANISMS];
  fit(a, m->qp, p);
  const double factor = stiffening(a, p, m->qp);
  if (has_one_q(m)) {
    m->lambda *= factor;
    m->mu *= factor;
    return;
  }
  relaxation_weights w = {0};
  fit(a, m->qs, w.shear);
  const double given = m->lambda + 2 * m->mu;
  const double given_bulk = m->lambda + 2 * m->mu / 3;
  m->mu *= stiffening(a, w.shear, m->qs);
  /* The first try is right unless qp cannot be had. The weights then depend on the modulus, and secants find it. */
  double bulk = fmax(factor * given - 4 * m->mu / 3, given_bulk / 2);
  double off = try_bulk(a, bulk, p, &w, m) - given;
  double slope = 1;
  for (int round = 0; round < 30 && fabs(off) > 1e-12 * given && slope > 0; round++) {
    const double step = clamp_real(-off / slope, -bulk / 2, bulk);
    const double before = off;
    bulk += step;
    off = try_bulk(a, bulk, p, &w, m) - given;
    slope = (off - before) / step;
  }
}

attenuation_band attenuation_sample_band(const attenuation *a) {
  attenuation_band band = {.attenuation = *a, .count = BAND_SAMPLES_PER_MECHANISM * a->mechanisms + 1};
  for (int i = 0; i < band.count; i++) {
    const double w = 2 * M_PI * a->band[0] * pow(a->band[1] / a->band[0], i / (band.count - 1.0));
    for (int l = 0; l < a->mechanisms; l++) {
      const double complex taken = a->omega[l] / (a->omega[l] + I * w);
      band.real[i][l] = creal(taken);
      band.imaginary[i][l] = cimag(taken);
    }
  }
  return band;
}

static double misfit_of(const attenuation_band *band, const double y[MAX_MECHANISMS], double q) {
  const int count = band->attenuation.mechanisms;
  double worst = 0;
  for (int i = 0; i < band->count && q > 0; i++) {
    const double off = fabs((dot(y, band->real[i], count) - 1) / (q * dot(y, band->imaginary[i], count)) - 1);
    if (off > worst) worst = off;
  }
  return worst;
}

double attenuation_misfit(const attenuation_band *band, const material *m) {
  const relaxation_weights w = attenuation_weights(&band->attenuation, m);
  double p[MAX_MECHANISMS];
  attenuation_p_weights(m, &w, p);
  return fmax(misfit_of(band, p, m->qp), has_one_q(m) ? 0 : misfit_of(band, w.shear, m->qs));
}

double attenuation_fit_error(const attenuation *a, double q) {
  const attenuation_band band = attenuation_sample_band(a);
  double y[MAX_MECHANISMS];
  fit(a, q, y);
  return misfit_of(&band, y, q);
}

void attenuation_relax(const attenuation *a, material *m) {
  if (!material_attenuates(m)) return;
  const relaxation_weights w = attenuation_weights(a, m);
  double p[MAX_MECHANISMS];
  attenuation_p_weights(m, &w, p);
  const double p_modulus = (m->lambda + 2 * m->mu) / stiffening(a, p, m->qp);
  m->mu /= stiffening(a, w.shear, m->stiffness != NULL ? m->qp : m->qs);
  m->lambda = p_modulus - 2 * m->mu;
}
