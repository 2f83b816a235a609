/* The fit of a constant Q. */
#include "../support/worst.h"
#include "crystals.h"
#include "relaxation.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

static double phase_speed(const attenuation *a, const material *m, bool shear, double frequency) {
  return 1 / creal(csqrt(m->rho / wave_modulus(a, m, shear, 2 * M_PI * frequency)));
}

static double q_misfit(const attenuation *a, const material *m) {
  double worst = 0;
  for (int i = 0; i <= 300; i++) {
    const double w = 2 * M_PI * a->band[0] * pow(a->band[1] / a->band[0], i / 300.0);
    for (int shear = 0; shear <= (m->mu > 0); shear++) {
      const double complex modulus = wave_modulus(a, m, shear, w);
      worst = worse_of(worst, fabs(creal(modulus) / cimag(modulus) / (shear ? m->qs : m->qp) - 1));
    }
  }
  return worst;
}

/* Zolotarev's bound: for weak loss no fit with these many mechanisms is better. */
Test(fit, is_near_the_best_possible) {
  for (int decades = 1; decades <= 3; decades++) {
    for (int mechanisms = 3; mechanisms <= 6; mechanisms++) {
      const attenuation a = attenuation_over(0.2, 0.2 * pow(10, decades), 1, mechanisms);
      const material water = with_q(&a, WATER, 30, 0, NULL);
      const double best = 4 * exp(-M_PI * M_PI * mechanisms / log(4 * pow(10, decades))), found = q_misfit(&a, &water);
      cr_expect(0.9 * best < found && found < 1.2 * best, "%d in %d decades: %g, not %g", mechanisms, decades, found,
                best);
    }
  }
}

Test(fit, is_as_good_as_it_says) {
  for (int mechanisms = 2; mechanisms <= 5; mechanisms++) {
    const attenuation a = attenuation_over(0.1, 10, 1, mechanisms);
    const attenuation_band band = attenuation_sample_band(&a);
    for (int q = 10; q <= 250; q *= 5) {
      const material rock = with_q(&a, ROCK, 2 * q, q, NULL);
      const double found = q_misfit(&a, &rock);
      cr_expect_lt(fabs(attenuation_misfit(&band, &rock) / found - 1), 0.08, "%d mechanisms, Q %d", mechanisms, q);
      if (mechanisms == 3) cr_expect_lt(found, 0.045, "Q %d", q);
    }
  }
}

/* Kjartansson's law for an exactly constant Q. */
Test(fit, disperses_as_a_constant_q_does) {
  const attenuation a = attenuation_over(0.05, 50, 2.5, 6);
  const material rock = with_q(&a, ROCK, 60, 30, NULL);
  for (int shear = 0; shear < 2; shear++) {
    const double given = shear ? s_speed(ROCK) : p_speed(ROCK), power = atan(1 / (shear ? rock.qs : rock.qp)) / M_PI;
    for (int octave = -4; octave <= 3; octave += 7) {
      const double change = phase_speed(&a, &rock, shear, ldexp(2.5, octave)) / given - 1;
      cr_expect_lt(fabs(change / (pow(2, octave * power) - 1) - 1), 0.01);
    }
  }
}

static double between(double low, double high, unsigned short state[3]) {
  return low * pow(high / low, erand48(state));
}

Test(fit, keeps_the_speeds_and_never_gives_gain) {
  unsigned short state[3] = {8, 1, 5};
  for (int trial = 0; trial < 3000; trial++) {
    const double low = between(1e-3, 1e3, state), high = low * between(1.001, 1e6, state);
    const attenuation a = attenuation_over(low, high, between(low, high, state), 1 + trial % MAX_MECHANISMS);
    const material given = trial % 3 == 0 ? WATER : trial % 3 == 1 ? ROCK : SEDIMENT;
    const double qs = given.mu > 0 ? between(LEAST_Q, 1e4, state) : 0;
    const material m = with_q(&a, given, between(LEAST_Q, 1e4, state), qs, NULL);
    const relaxation_weights y = attenuation_weights(&a, &m);
    double bulk = 0, shear = 0;
    for (int l = 0; l < a.mechanisms; l++) {
      cr_assert(y.bulk[l] >= 0 && y.shear[l] >= 0 && a.omega[l] > 0, "trial %d", trial);
      bulk += y.bulk[l];
      shear += y.shear[l];
    }
    cr_assert(bulk < 1 && shear < 1 && 3 * m.lambda + 2 * m.mu > 0, "trial %d", trial);
    for (int s = 0; s <= (m.mu > 0); s++) {
      const double speed = phase_speed(&a, &m, s, a.reference_frequency);
      cr_assert_lt(fabs(speed / (s ? s_speed(given) : p_speed(given)) - 1), 1e-7, "trial %d: %.9g m/s", trial, speed);
    }
  }
}

Test(fit, of_an_anisotropic_solid_has_one_q) {
  const attenuation a = attenuation_over(0.1, 10, 1, 3);
  crystal storage;
  const material shale = with_q(&a, tilted_shale(&storage), 25, 25, &storage), water = with_q(&a, WATER, 25, 0, NULL);
  const relaxation_weights y = attenuation_weights(&a, &shale), expected = attenuation_weights(&a, &water);
  for (int l = 0; l < 3; l++) cr_expect(y.bulk[l] == expected.bulk[l] && y.shear[l] == expected.bulk[l]);
  const material again = anisotropy_material(shale.rho, shale.stiffness);
  cr_expect_lt(fabs(p_speed(shale) / p_speed(again) - 1), 1e-9);
}
