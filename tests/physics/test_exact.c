/* The initial fields obey the equations, by finite differences, and their error is measured rightly. */
#include "../solver/scene.h"
#include "crystals.h"
#include "physics/attenuation.h"
#include "physics/exact.h"
#include "physics/field_error.h"

#include <math.h>

static scene *uniform_cube(material m, attenuation a) {
  const axis side = axis_even(2, 0, 1000);
  scene *s = scene_create(&(scene_box){.axes = {side, side, side}, .media = {m, m}}, 4, 1, 0.1);
  use_attenuation(&s->problem, &s->terms, a);
  return s;
}

typedef struct state {
  double values[COMPONENTS], memory[MAX_MECHANISMS][VX];
} state;

/* The fourth coordinate is time. */
static state state_at(exact_solution *e, const double event[4]) {
  state s = {0};
  e->time = event[3];
  const field f = exact_field(e);
  f.evaluate(e, 0, event, s.values);
  exact_memory_field(e).evaluate(e, 0, event, s.memory[0]);
  return s;
}

static state slope(exact_solution *e, const double event[4], int along) {
  const double step = along == 3 ? 1e-6 : 4e-3;
  double moved[4] = {event[0], event[1], event[2], event[3]};
  moved[along] += step;
  state after = state_at(e, moved);
  moved[along] -= 2 * step;
  const state before = state_at(e, moved);
  for (int k = 0; k < COMPONENTS; k++) after.values[k] = (after.values[k] - before.values[k]) / (2 * step);
  for (int i = 0; i < MAX_MECHANISMS * VX; i++)
    after.memory[i / VX][i % VX] = (after.memory[i / VX][i % VX] - before.memory[i / VX][i % VX]) / (2 * step);
  return after;
}

/* The law of each mechanism. Takes what they gain from `stress_rate`. */
static void expect_relaxation(const problem *p, const state *now, const state *rate, double stress_rate[VX]) {
  const attenuation *a = problem_attenuation(p);
  const relaxation_weights y = attenuation_weights(a, p->materials);
  double whole[VX];
  for (int k = 0; k < VX; k++) whole[k] = now->values[k] + now->memory[0][k] + now->memory[1][k] + now->memory[2][k];
  for (int l = 0; l < a->mechanisms; l++) {
    double off = 0, size = 0;
    for (int k = 0; k < VX; k++) {
      const double mean = k <= SZZ ? (whole[SXX] + whole[SYY] + whole[SZZ]) / 3 : 0;
      const double gain = a->omega[l] * (y.bulk[l] * mean + y.shear[l] * (whole[k] - mean) - now->memory[l][k]);
      off = hypot(off, gain - rate->memory[l][k]);
      size = hypot(size, gain);
      stress_rate[k] -= gain;
    }
    cr_expect_lt(off, 1e-6 * size);
  }
}

static void expect_equations(exact_solution *e, const double event[4]) {
  const material *m = e->problem->materials;
  const state now = state_at(e, event), rate = slope(e, event, 3);
  double gradient[3][3], expected[COMPONENTS] = {0};
  for (int j = 0; j < 3; j++) {
    const state along = slope(e, event, j);
    for (int i = 0; i < 3; i++) {
      gradient[i][j] = along.values[VX + i];
      expected[VX + i] += along.values[STRESS_OF[i][j]] / m->rho;
    }
  }
  general_hooke(m, gradient, expected);
  expect_relaxation(e->problem, &now, &rate, expected);
  misfit off = {0};
  misfit_add(&off, rate.values, expected, 1);
  cr_expect_lt(misfit_worst(off), 1e-6);
}

Test(exact_fields, plane_waves_obey_the_equations) {
  const attenuation a = attenuation_over(0.3, 30, 2, 3);
  unsigned short seed[3] = {5, 5, 5};
  crystal c[3];
  const material media[] = {ROCK,
                            WATER,
                            tilted_shale(&c[0]),
                            as_21_numbers(ROCK, &c[1]),
                            with_q(&a, ROCK, 16, 8, NULL),
                            with_q(&a, WATER, 5, 0, NULL),
                            with_q(&a, random_crystal(seed, &c[2]), 10, 10, &c[2])};
  for (int i = 0; i < 7; i++) {
    scene *s = uniform_cube(media[i], media[i].qp > 0 ? a : (attenuation){0});
    for (int kind = 0; kind < (media[i].mu > 0 ? 3 : 1); kind++) {
      for (int upright = 0; upright < 2; upright++) {
        exact_solution e = {.wave_count = 1, .waves = {{(exact_wave_kind)kind, {0.004, -0.007, 0.003}, 2, 0.4}}};
        if (upright) e.waves[0].wave_vector[0] = e.waves[0].wave_vector[1] = 0;
        exact_prepare(&e, &s->problem);
        expect_equations(&e, (double[]){130, 220, 410, 0.07});
        const double *v = state_at(&e, (double[]){0, 0, 0, 0}).values + VX;
        cr_expect_lt(fabs(hypot(hypot(v[0], v[1]), v[2]) - 2 * cos(0.4)), 1e-14);
      }
    }
    scene_destroy(s);
  }
}

Test(exact_fields, a_pulse_obeys_the_equations_and_starts_at_rest) {
  for (int solid = 0; solid < 2; solid++) {
    scene *s = uniform_cube(solid ? ROCK : WATER, (attenuation){0});
    exact_solution e = {.pulse = {{100, 200, 300}, 80, 1e5}};
    exact_prepare(&e, &s->problem);
    expect_equations(&e, (double[]){130, 220, 410, 0.02});
    expect_equations(&e, (double[]){-100, 300, 200, 0.08});
    const state start = state_at(&e, (double[]){100, 280, 300, 1e-12});
    for (int k = 0; k < COMPONENTS; k++) cr_expect_lt(fabs(start.values[k] - (k <= SZZ ? -1e5 * exp(-0.5) : 0)), 1e-6);
    const state middle = state_at(&e, (double[]){100, 200, 300, 0.02}),
                near = state_at(&e, (double[]){101, 200, 300, 0.02});
    cr_expect_lt(fabs(middle.values[SYY] - near.values[SYY]), 20);
    scene_destroy(s);
  }
}

static void evaluate_cubic(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  (void)cell;
  for (int k = 0; k < COMPONENTS; k++)
    values[k] = context != NULL ? 1 : k < VX ? pow(position[0] / 1000, 3) : position[2] / 500;
}

/* From 0 to 1, the integral of (1 - x^3)^2 is 9/14, and that of (1 - 2z)^2 is 1/3. */
Test(exact_fields, errors_are_integrals_over_the_mesh) {
  scene *s = uniform_cube(ROCK, (attenuation){0});
  scene_start(s, &(field){.size = COMPONENTS, .evaluate = evaluate_cubic});
  field_error found;
  MUST(field_error_measure(&s->problem, s->solver,
                           (field){.size = COMPONENTS, .evaluate = evaluate_cubic, .context = s}, &found, &err));
  cr_expect(fabs(found.stress - sqrt(9.0 / 14)) < 1e-13 && fabs(found.velocity - sqrt(1.0 / 3)) < 1e-13);
  scene_destroy(s);
}
