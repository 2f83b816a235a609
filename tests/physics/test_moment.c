/* A point source in a full space with a Q, against the elastic solution with complex moduli, summed over frequencies.
 * Were the source's moment to relax with the rock, the records would be far too small. */
#include "../solver/effort.h"
#include "../solver/scene.h"
#include "crystals.h"
#include "relaxation.h"

#include <math.h>

enum { FREQUENCIES = 200 };

typedef struct harmonic {
  double w, rho;
  double complex kp, ks; /* ks is 0 in a fluid. */
} harmonic;

/* The second derivative, along axes i and j, of exp(-i k r) / r. */
static double complex curvature(double complex k, const double x[3], int i, int j) {
  const double r = hypot(hypot(x[0], x[1]), x[2]), radial = x[i] * x[j] / (r * r);
  return cexp(-I * k * r) / r * ((3 * radial - (i == j)) * (1 + I * k * r) / (r * r) - k * k * radial);
}

/* The displacement along i from a unit force along j. */
static double complex green(const harmonic *h, const double x[3], int i, int j) {
  const double r = hypot(hypot(x[0], x[1]), x[2]);
  const double complex shear = (i == j) * h->ks * h->ks * cexp(-I * h->ks * r) / r + curvature(h->ks, x, i, j);
  return ((h->ks != 0 ? shear : 0) - curvature(h->kp, x, i, j)) / (4 * M_PI * h->rho * h->w * h->w);
}

/* The velocity along i, for a moment rate of unit spectrum. */
static double complex response(const harmonic *h, const double moment[VX], const double offset[3], int i) {
  double complex sum = 0;
  for (int j = 0; j < 9; j++) {
    for (int sign = -1; sign <= 1; sign += 2) {
      double x[3] = {offset[0], offset[1], offset[2]};
      x[j % 3] += 0.5 * sign;
      sum -= sign * moment[STRESS_OF[j / 3][j % 3]] * green(h, x, i, j / 3);
    }
  }
  return sum;
}

static double record_misfit(const scene *s, const double offset[3]) {
  const attenuation *a = &s->terms.attenuation;
  const material *m = s->materials;
  const time_function *pulse = &s->sources[0].time_function;
  const double step = 6 / pulse->sigma / FREQUENCIES, delay = pulse->center + scene_clusters(s)->dt / 2;
  double complex spectrum[FREQUENCIES][3];
  for (int n = 0; n < FREQUENCIES; n++) {
    harmonic h = {.w = (n + 0.5) * step, .rho = m->rho};
    h.kp = h.w * csqrt(m->rho / wave_modulus(a, m, false, h.w));
    if (m->mu > 0) h.ks = h.w * csqrt(m->rho / wave_modulus(a, m, true, h.w));
    for (int i = 0; i < 3; i++)
      spectrum[n][i] = exp(-pow(h.w * pulse->sigma, 2) / 2) * response(&h, s->sources[0].moment, offset, i);
  }
  misfit off = {0};
  for (int64_t sample = 0; sample < s->taken[0]; sample++) {
    double exact[COMPONENTS] = {0};
    for (int n = 0; n < FREQUENCIES; n++) {
      const double complex swing = cexp(I * (n + 0.5) * step * ((double)sample * s->terms.receivers.interval - delay));
      for (int i = 0; i < 3; i++) exact[VX + i] += step / M_PI * creal(swing * spectrum[n][i]);
    }
    misfit_add(&off, scene_sample(s, 0, sample), exact, 1);
  }
  return misfit_velocity(off);
}

static void expect_full_space(const char *name, material given, point_source source) {
  const double origin[3] = {21, -17, 9}, offset[3] = {290, -140, 110}, sigma = 150 / slowest_speed(given);
  const attenuation a = attenuation_over(0.01 / sigma, 1 / sigma, 0.2 / sigma, 3);
  const material m = with_q(&a, given, 15, given.mu > 0 ? 10 : 0, NULL);
  axis side = axis_even(1, -1700, -800); /* Wide cells keep the echoes away. */
  axis_extend(&side, 1, -400);
  axis_extend(&side, 5, 400);
  axis_extend(&side, 1, 800);
  axis_extend(&side, 1, 1700);
  scene *s = scene_create(&(scene_box){.axes = {side, side, side}, .media = {m, m}}, effort_order(), 2, 10 * sigma);
  use_attenuation(&s->problem, &s->terms, a);
  if (!THOROUGH) s->problem.precision = PRECISION_SINGLE;
  source.time_function = (time_function){.kind = TIME_GAUSSIAN, .center = 4.5 * sigma, .sigma = sigma};
  scene_add_source(s, origin, source);
  scene_add_receiver(s, (double[]){origin[0] + offset[0], origin[1] + offset[1], origin[2] + offset[2]});
  scene_start(s, NULL);
  scene_finish(s);
  const double off = record_misfit(s, offset);
  cr_log_info("%s, %d clusters: the velocity is off by %.1e", name, scene_clusters(s)->count, off);
  cr_expect_lt(off, THOROUGH ? 1e-2 : 3e-2, "%s", name);
  scene_destroy(s);
}

Test(moment, does_not_relax_in_rock) {
  expect_full_space("moment tensor in rock", ROCK, (point_source){.moment = {2e15, -1e15, 3e15, -2e15, 1e15, 1.5e15}});
}

Test(moment, does_not_relax_in_water) {
  expect_full_space("explosion in water", WATER, (point_source){.moment = {1e12, 1e12, 1e12}});
}
