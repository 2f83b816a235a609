/* Plane waves in a periodic rod with a Q and three clusters: how fast they swing, and how fast they die. */
#include "../solver/effort.h"
#include "../solver/scene.h"
#include "crystals.h"
#include "physics/exact.h"
#include "relaxation.h"

#include <math.h>

enum { SLAB_BRICKS = 10 };

typedef struct rod {
  attenuation attenuation;
  material medium; /* Unrelaxed. */
  bool shear;
  double length;
} rod;

/* The root of rho w^2 = k^2 M(w), by Newton's method. */
static double complex exact_frequency(const rod *r) {
  const double k = 2 * M_PI / r->length;
  double complex w = k * (r->shear ? s_speed(r->medium) : p_speed(r->medium));
  for (int round = 0; round < 12; round++) {
    double complex f[2];
    for (int i = 0; i < 2; i++) {
      const double complex at = w * (1 + 1e-6 * i);
      f[i] = r->medium.rho * at * at - k * k * wave_modulus(&r->attenuation, &r->medium, r->shear, at);
    }
    w -= 1e-6 * w * f[0] / (f[1] - f[0]);
  }
  return w;
}

static double complex amplitude_now(const scene *s, const rod *r) {
  enum { POINTS = 101 };
  double complex sum = 0;
  for (int i = 0; i < POINTS; i++) {
    const mesh_point point =
        scene_locate(s, (double[]){r->length * (i + 0.5) / POINTS, 0.03 * r->length, 0.06 * r->length});
    double values[COMPONENTS];
    MUST(solver_values(s->solver, 1, &point, values, &err));
    sum += values[r->shear ? VY : VX] * cexp(2 * M_PI * I * (i + 0.5) / POINTS);
  }
  return sum;
}

/* From two looks, about a period apart, after a first period. `slower` divides the step. */
static double complex measured_frequency(const rod *r, double hertz, int rate, int slower) {
  axis x = axis_even(1, 0, 0.009 * r->length);
  axis_extend(&x, 1, 0.03 * r->length);
  axis_extend(&x, SLAB_BRICKS, r->length);
  const axis across = axis_even(1, 0, 0.1 * r->length);
  const scene_box box = {.axes = {rate > 1 ? x : axis_even(SLAB_BRICKS, 0, r->length), across, across},
                         .media = {r->medium, r->medium}};
  scene *s = scene_create(&box, effort_order(), rate, 2 / hertz);
  use_attenuation(&s->problem, &s->terms, r->attenuation);
  s->problem.stepping.clusters = 3;
  s->problem.cfl /= slower;
  exact_solution e = {.wave_count = 1, .waves = {{r->shear ? EXACT_SH : EXACT_P, {2 * M_PI / r->length, 0, 0}, 1, 0}}};
  exact_prepare(&e, &s->problem);
  scene_start(s, NULL);
  MUST(exact_start(&e, s->solver, &err));
  cr_assert_eq(scene_clusters(s)->count, rate > 1 ? 3 : 1);
  const int64_t period = scene_sync_period(s);
  MUST(solver_advance(s->solver, solver_describe(s->solver).end_tick / 2 / period * period, &err));
  const double complex first = amplitude_now(s, r);
  const double then = scene_time(s);
  scene_finish(s);
  const double complex w = (2 * M_PI - I * clog(amplitude_now(s, r) / first)) / (scene_time(s) - then);
  scene_destroy(s);
  return w;
}

static rod rod_of(material m, bool shear, double q, double hertz) {
  rod r = {.attenuation = attenuation_over(0.1, 10, 1, 3), .shear = shear};
  r.medium = with_q(&r.attenuation, m, shear ? 2 * q : q, m.mu == 0 ? 0 : shear ? q : 0.6 * q, NULL);
  r.length = (shear ? s_speed(m) : p_speed(m)) / hertz;
  return r;
}

/* Dispersion is the change of speed from the one at the reference frequency, which is from 0.2% to 4% here. */
static void expect_fitted_model(const char *name, material m, bool shear) {
  const double qs[] = {10, 200, 25, 70}, frequencies[] = {0.3, 3};
  double worst_decay = 0, worst_dispersion = 0;
  for (int i = 0; i < (THOROUGH ? 8 : 4); i++) {
    const double q = qs[i / 2], hertz = frequencies[i % 2], given = 2 * M_PI * hertz;
    const rod r = rod_of(m, shear, q, hertz);
    const double complex exact = exact_frequency(&r), found = measured_frequency(&r, hertz, 2, 1);
    worst_decay = worse(worst_decay, fabs(cimag(found) / cimag(exact) - 1));
    worst_dispersion = worse(worst_dispersion, fabs((creal(found) - given) / (creal(exact) - given) - 1));
    cr_expect_lt(fabs(creal(found) / (2 * cimag(found)) / q - 1), 0.05, "%s at %g Hz does not have Q %g", name, hertz,
                 q);
  }
  cr_log_info("%s: decay off by at most %.1e, dispersion by %.1e", name, worst_decay, worst_dispersion);
  cr_expect(worst_decay < 0.01 && worst_dispersion < 0.01, "%s", name);
}

Test(decay, of_p_waves) { expect_fitted_model("P in rock", ROCK, false); }
Test(decay, of_s_waves) { expect_fitted_model("S in rock", ROCK, true); }
Test(decay, of_sound) { expect_fitted_model("sound in water", WATER, false); }

/* On one mesh the differences between steps of dt, dt / 2 and dt / 4 are free of the error in space. */
Test(decay, is_of_second_order_in_time) {
  const rod r = rod_of(ROCK, false, 10, 0.3);
  double complex w[3];
  for (int i = 0; i < 3; i++) w[i] = measured_frequency(&r, 0.3, 1, 1 << i);
  const double order = log2(cabs(w[0] - w[1]) / cabs(w[1] - w[2]));
  cr_log_info("the splitting has order %.2f; at the default cfl it changes the frequency by %.1e", order,
              cabs(w[0] - w[1]) * 4 / 3 / cabs(w[2]));
  cr_expect_lt(fabs(order - 2), 0.2);
}
