/* Isotropic, anisotropic and fluid cells, with and without Q and a sponge, side by side in three clusters. */
#include "../solver/scene.h"
#include "crystals.h"
#include "physics/attenuation.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS = 3 * 2 * 5 * 6 };

static void crumple(double position[3]) {
  const double x = position[0], y = position[1], z = position[2];
  position[0] += 25 * sin(y / 130 + z / 170);
  position[1] += 25 * sin(x / 110 - z / 190);
  position[2] += 25 * sin(x / 150 + y / 210);
}

static scene *closed_box(double end_time) {
  axis z = axis_even(1, -600, -550);
  axis_extend(&z, 4, 600);
  const scene_box box = {{axis_even(3, 0, 900), axis_even(2, 0, 600), z},
                         {ROCK, WATER},
                         BOUNDARY_FREE_SURFACE,
                         BOUNDARY_FREE_SURFACE,
                         BOUNDARY_FREE_SURFACE,
                         crumple};
  scene *s = scene_create(&box, 4, 2, end_time);
  s->problem.stepping.clusters = 3;
  use_attenuation(&s->problem, &s->terms, attenuation_over(0.3, 30, 3, 3));
  return s;
}

static void scatter(scene *s, const material *choices, int count) {
  unsigned short state[3] = {4, 4, 2};
  for (int cell = 0; cell < CELLS; cell++) s->materials[cell] = choices[nrand48(state) % count];
}

/* Returns the share of the energy that is left. Without memory variables the energy is the whole, and never rises. */
static double run_noise(scene *s, bool remembers) {
  if (!remembers) problem_use_term(&s->problem, &attenuation_term, NULL);
  const field noise = scene_noise(s);
  scene_start(s, &noise);
  cr_assert_eq(scene_clusters(s)->count, 3);
  const double start = scene_energy(s);
  double now = start;
  while (scene_time(s) < s->problem.end_time) {
    MUST(solver_advance(s->solver, scene_sync_period(s) * (1 + solver_describe(s->solver).tick / 40), &err));
    const double before = now;
    now = scene_energy(s);
    cr_assert_leq(now, remembers ? start : before, "%.17g J became %.17g J at %g s", before, now, scene_time(s));
  }
  scene_destroy(s);
  return now / start;
}

Test(mixtures, never_gain_energy_and_lose_more_with_q_or_a_sponge) {
  unsigned short state[3] = {7, 7, 1};
  crystal c[3];
  material choices[] = {tilted_shale(&c[0]), ROCK, WATER, random_crystal(state, &c[1]), AIR};
  double rates[CELLS], left[3];
  for (int cell = 0; cell < CELLS; cell++) rates[cell] = cell % 3 == 0 ? 0 : 2 * erand48(state);
  for (int run = 0; run < 3; run++) {
    scene *s = closed_box(0.5);
    scatter(s, choices, 5);
    for (int kind = 0; kind < 3 && run > 0; kind++) {
      const material lossy = with_q(&s->terms.attenuation, choices[kind], 10, kind < 2 ? 10 : 0, &c[2]);
      for (int cell = 0; cell < CELLS; cell++) {
        if (s->materials[cell].lambda == choices[kind].lambda && cell % 4 > 0) s->materials[cell] = lossy;
      }
    }
    if (run == 2) problem_use_term(&s->problem, &sponge_term, rates);
    left[run] = run_noise(s, run > 0);
  }
  cr_log_info("energy left: %.4f, with Q %.4f, and with a sponge too %.4f", left[0], left[1], left[2]);
  cr_expect(left[0] < 0.9 && left[1] < 0.95 * left[0] && left[2] < 0.8 * left[1] && left[2] > 0.01);
}

static const double IN_ROCK[3] = {410, 280, -330}, IN_WATER[3] = {520, 330, 190};

static double worst_difference(scene *a, scene *b) {
  double worst = 0;
  for (int r = 0; r < a->terms.receivers.count; r++) {
    misfit m = {0};
    for (int64_t i = 0; i < sample_count_of(&a->problem); i++)
      misfit_add(&m, scene_sample(a, r, i), scene_sample(b, r, i), 1);
    worst = worse(worst, misfit_worst(m));
  }
  return worst;
}

static scene *shake(double q, bool as_21, crystal *storage) {
  scene *s = closed_box(0.3);
  const attenuation *a = &s->terms.attenuation;
  const material plain = with_q(a, ROCK, q, q, NULL), other = with_q(a, as_21_numbers(ROCK, storage), q, q, storage);
  for (int cell = 0; cell < CELLS; cell++) {
    if (s->materials[cell].mu > 0) s->materials[cell] = as_21 && cell % 3 > 0 ? other : plain;
  }
  if (q == 0) problem_use_term(&s->problem, &attenuation_term, NULL);
  const point_source source = {.moment = {1e12, -2e12, 5e11, 3e12, -1e12, 2e12},
                               .force = {1e9, 0, 2e9},
                               .time_function = {.center = 0.1, .sigma = 0.03}};
  scene_add_source(s, (double[]){300, 310, -200}, source);
  scene_add_receiver(s, IN_ROCK);
  scene_add_receiver(s, IN_WATER);
  scene_start(s, NULL);
  scene_finish(s);
  return s;
}

Test(mixtures, isotropic_rock_as_21_numbers_gives_the_same_records) {
  for (int q = 0; q <= 20; q += 20) {
    crystal storage;
    scene *plain = shake(q, false, &storage), *other = shake(q, true, &storage);
    cr_assert_eq(scene_clusters(other)->count, 3);
    cr_expect_lt(fabs(scene_clusters(other)->dt / scene_clusters(plain)->dt - 1), 1e-14);
    const double off = worst_difference(other, plain);
    cr_log_info("21 numbers, Q %d: the records differ by %.1e", q, off);
    cr_expect_lt(off, 1e-12);
    scene_destroy(plain);
    scene_destroy(other);
  }
}
