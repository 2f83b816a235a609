/* Plasticity against closed forms, and against the law that it only takes energy away. */
#include "../solver/scene.h"
#include "crystals.h"

#include "physics/plasticity.h"

#include <math.h>
#include <string.h>

enum { CELLS = 48 }; /* Of the periodic box. */

static const double RELAXATION_TIME = 0.05, END = 0.1;
static const double UNIFORM[STRESSES] = {-3e6, 1e6, -4e6, 5e6, -2e6, 1e6};
static const plastic_rock WEAK = {1 / RELAXATION_TIME, 1e6, 0.4, {-9e6, -12e6, -6e6, 3e6, 0, -2e6}};

typedef struct trial {
  scene *scene;
  plastic_rock rocks[CELLS];
  local_index compensated[CELLS];
  double values[CELLS][COMPONENTS], strain[CELLS][STRESSES];
} trial;

/* Without a rock there is no plasticity. */
static void prepare(trial *t, int order, material stuff, const plastic_rock *rock) {
  const axis side = axis_even(2, -1000, 1000);
  t->scene = scene_create(&(scene_box){.axes = {side, side, side}, .media = {stuff, stuff}}, order, 1, END);
  cr_assert_eq(t->scene->mesh.cell_count, CELLS);
  for (int cell = 0; cell < CELLS && rock != NULL; cell++) t->rocks[cell] = *rock;
  if (rock != NULL) problem_use_term(&t->scene->problem, &plasticity_term, t->rocks);
}

static void finish(trial *t) {
  mesh_point points[CELLS];
  for (int cell = 0; cell < CELLS; cell++) points[cell] = (mesh_point){cell, {0.1, 0.2, 0.3, 0.4}};
  scene_finish(t->scene);
  MUST(solver_values(t->scene->solver, CELLS, points, *t->values, &err));
  MUST(plasticity_read_strain(t->scene->solver, t->strain, &err));
}

static void evaluate_uniform(const void *context, local_index cell, const double position[3], double *values) {
  (void)context, (void)cell, (void)position;
  for (int c = 0; c < COMPONENTS; c++) values[c] = c < STRESSES ? UNIFORM[c] : 0;
}

/* The whole stress keeps its mean, and its deviator keeps its direction. The excess of its size decays. */
static void exact_loss(const plastic_rock *rock, double time, double lost[STRESSES]) {
  double mean = 0, square = 0;
  for (int c = SXX; c <= SZZ; c++) mean += (UNIFORM[c] + rock->prestress[c]) / 3;
  for (int c = 0; c < STRESSES; c++) {
    lost[c] = UNIFORM[c] + rock->prestress[c] - (c <= SZZ ? mean : 0);
    square += (c <= SZZ ? 0.5 : 1) * lost[c] * lost[c];
  }
  const double angle = atan(rock->friction);
  const double limit = fmax(rock->cohesion * cos(angle) - mean * sin(angle), 0);
  cr_assert_lt(limit, 0.9 * sqrt(square));
  for (int c = 0; c < STRESSES; c++) lost[c] *= (1 - limit / sqrt(square)) * (1 - exp(-time / RELAXATION_TIME));
}

/* Reads the energy after every other step, which cuts the run there. Hooke's law turns the strain into the lost stress.
 */
static void expect_exact_relaxation(trial *t, double tolerance) {
  scene *s = t->scene;
  scene_start(s, &(field){.size = COMPONENTS, .evaluate = evaluate_uniform});
  while (scene_time(s) < END) {
    cr_assert_gt(scene_energy(s), 0);
    MUST(solver_advance(s->solver, 2, &err));
  }
  finish(t);
  double lost[STRESSES];
  exact_loss(t->rocks, scene_time(s), lost);
  for (int cell = 0; cell < CELLS; cell++) {
    double gradient[3][3], of_strain[STRESSES];
    for (int n = 0; n < 9; n++) gradient[n / 3][n % 3] = t->strain[cell][STRESS_OF[n / 3][n % 3]];
    general_hooke(s->materials, gradient, of_strain);
    for (int c = 0; c < STRESSES; c++) {
      cr_assert_float_eq(t->values[cell][c], UNIFORM[c] - lost[c], 1e7 * tolerance);
      cr_assert_float_eq(of_strain[c], lost[c], 1e7 * tolerance);
    }
  }
  scene_destroy(s);
}

Test(plasticity, a_uniform_stress_relaxes_exponentially_to_the_yield_surface) {
  static const char *const backends[] = {"simd", "reference", "libxsmm"};
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++) {
    for (int n = 0; n < (order <= 4 ? 3 : 1); n++) {
      if (solver_supports(order, PRECISION_DOUBLE, backends[n], &(error){""}) != OK) continue;
      trial t;
      prepare(&t, order, ROCK, &WEAK);
      t.scene->problem.backend = backends[n];
      expect_exact_relaxation(&t, 1e-11);
    }
  }
}

Test(plasticity, rock_in_tension_loses_all_its_deviator) {
  plastic_rock stretched = WEAK;
  stretched.prestress[SZZ] = 60e6;
  trial t;
  prepare(&t, 2, ROCK, &stretched);
  expect_exact_relaxation(&t, 1e-11);
}

Test(plasticity, anisotropic_rock_relaxes_alike) {
  crystal storage;
  trial t;
  prepare(&t, 2, tilted_shale(&storage), &WEAK);
  expect_exact_relaxation(&t, 1e-11);
}

Test(plasticity, single_precision_counts_the_bulk_of_compensated_cells) {
  trial t;
  prepare(&t, 4, ROCK, &WEAK);
  t.scene->problem.precision = PRECISION_SINGLE;
  for (int n = 0; n < CELLS / 2; n++) t.compensated[n] = 2 * n;
  t.scene->terms.compensated = (compensated_cells){CELLS / 2, t.compensated};
  problem_use_term(&t.scene->problem, &compensation_term, &t.scene->terms.compensated);
  expect_exact_relaxation(&t, 1e-5);
}

/* The noise has stresses of about 1e5 Pa. */
static double energy_left_of_noise(trial *t, const plastic_rock *rock) {
  prepare(t, 4, ROCK, rock);
  const field noise = scene_noise(t->scene);
  scene_start(t->scene, &noise);
  finish(t);
  const double energy = scene_energy(t->scene);
  scene_destroy(t->scene);
  return energy;
}

Test(plasticity, takes_energy_from_waves_that_yield_and_changes_no_bit_of_others) {
  trial elastic, strong, weak;
  const double energy = energy_left_of_noise(&elastic, NULL);
  cr_expect_eq(energy_left_of_noise(&strong, &(plastic_rock){.rate = 100, .cohesion = 1e8}), energy);
  cr_expect_arr_eq(strong.values, elastic.values, sizeof strong.values);
  cr_expect_arr_eq(strong.strain, elastic.strain, sizeof strong.strain);
  cr_expect_lt(energy_left_of_noise(&weak, &(plastic_rock){.rate = 100, .cohesion = 1e4}), 0.9 * energy);
}

/* Nothing but the prestress feeds these waves. */
Test(plasticity, a_prestress_that_yields_is_not_taken_for_a_blow_up) {
  trial t;
  prepare(&t, 2, ROCK, &WEAK);
  t.rocks[0].prestress[SXY] = 20e6;
  cr_assert(plastic_rock_yields_at_rest(&t.rocks[0]));
  scene_start(t.scene, NULL);
  finish(&t);
  cr_expect_gt(scene_energy(t.scene), 0);
  cr_expect_gt(t.strain[0][SXY], 0);
  scene_destroy(t.scene);
}
