/* Energy: its value for a known field, and that a closed box never gains any. */
#include "effort.h"
#include "mixing.h"
#include "scene.h"
#include "solver/steps.h"

#include <math.h>

static const double WIDTH = 1200, DEPTH = 600;

/* Leaves the box's sides where they are. The floor rises by 1 in 5 along x and falls by 1 in 10 along y. */
static void slope_floor(double position[3]) {
  position[2] += (0.2 * (position[0] - WIDTH / 2) - 0.1 * (position[1] - WIDTH / 2)) * (1 - fabs(position[2]) / DEPTH);
}

/* Free surfaces all round. A thin layer of rock at the bottom adds a cluster. */
static scene *closed_box(material fluid, int order, int rate, void (*warp)(double[3])) {
  axis z = axis_even(1, -DEPTH, -0.85 * DEPTH);
  axis_extend(&z, 1, 0);
  axis_extend(&z, 2, DEPTH);
  const axis across = axis_even(2, 0, WIDTH);
  const scene_box box = {{across, across, z},   {ROCK, fluid},         BOUNDARY_FREE_SURFACE,
                         BOUNDARY_FREE_SURFACE, BOUNDARY_FREE_SURFACE, warp};
  return scene_create(&box, order, rate, 1e3);
}

static double UNIFORM_STRAIN[3][3] = {{1e-4, 2e-4, -1e-4}, {2e-4, -3e-4, 4e-4}, {-1e-4, 4e-4, 5e-4}};
static const double VELOCITY[3] = {1, -2, 0.5};

/* That strain and velocity, times the highest power of x that the order can hold. */
static void evaluate_power(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  const problem *p = context;
  hooke(p->materials[cell], UNIFORM_STRAIN, values);
  for (int i = 0; i < 3; i++) values[VX + i] = VELOCITY[i];
  for (int k = 0; k < COMPONENTS; k++) values[k] *= pow(position[0] / WIDTH, p->order - 1);
}

static double energy_density(material m) {
  double twice = m.lambda * pow(UNIFORM_STRAIN[0][0] + UNIFORM_STRAIN[1][1] + UNIFORM_STRAIN[2][2], 2);
  for (int i = 0; i < 3; i++) twice += m.rho * VELOCITY[i] * VELOCITY[i];
  for (int i = 0; i < 9; i++) twice += 2 * m.mu * pow(UNIFORM_STRAIN[i / 3][i % 3], 2);
  return twice / 2;
}

Test(energy, of_a_polynomial_field_is_exact) {
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++) {
    if (!effort_covers(order)) continue;
    scene *s = closed_box(WATER, order, 2, NULL);
    scene_start(s, &(field){.size = COMPONENTS, .evaluate = evaluate_power, .context = &s->problem});
    const double exact = (energy_density(ROCK) + energy_density(WATER)) * WIDTH * WIDTH * DEPTH / (2 * order - 1);
    const double off = fabs(scene_energy(s) / exact - 1);
    cr_log_info("order %d: the energy of a polynomial is off by %.1e", order, off);
    cr_expect_lt(off, 1e-12, "order %d", order);
    scene_destroy(s);
  }
}

/* Looks at every sync tick at first, and then at growing intervals of at most about 100 ticks. */
static void expect_no_gain(const char *name, material fluid, int order, int rate, bool is_mixed) {
  const int64_t ticks = THOROUGH ? 20000 : 1000;
  scene *s = closed_box(fluid, order, rate, slope_floor);
  if (is_mixed) {
    s->problem.cfl = 0;
    MUST(mix_orders(&s->problem, solver_lower_orders(order, PRECISION_DOUBLE, NULL), &s->orders, &err));
  }
  lts_clusters planned;
  MUST(problem_clusters(&s->problem, &planned, &err));
  s->problem.end_time = (double)ticks * planned.dt;
  lts_clusters_free(&planned);
  const field noise = scene_noise(s);
  scene_start(s, &noise);
  cr_assert_geq(scene_clusters(s)->count, 3);

  const double start = scene_energy(s);
  double now = start, growth = 0;
  const int64_t period = scene_sync_period(s);
  for (int64_t tick = 0; tick < ticks; tick = solver_describe(s->solver).tick) {
    MUST(solver_advance(s->solver, period * (1 + (tick < 2000 ? tick / 20 : 100) / period), &err));
    const double before = now;
    now = scene_energy(s);
    cr_assert_leq(now, start, "%s, order %d: %.17g J became %.17g J after tick %d", name, order, start, now, (int)tick);
    growth = fmax(growth, now / before);
  }
  cr_log_info(
      "%s, order %d, rate %d, %d clusters, %d ticks: %.4f of the energy is left; at most %.9f from look to look", name,
      order, rate, scene_clusters(s)->count, (int)solver_describe(s->solver).tick, now / start, growth);
  cr_expect_leq(growth, 1 + 1e-12, "%s, order %d: energy rose for a while", name, order);
  cr_expect(0.01 * start < now && now < 0.9 * start, "the upwind flux must damp a rough field, but not erase it");
  scene_destroy(s);
}

static void expect_no_gain_at_any_order(const char *name, material fluid) {
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++)
    if (effort_covers(order)) expect_no_gain(name, fluid, order, 2, false);
}

Test(energy, never_rises_in_rock_under_air) { expect_no_gain_at_any_order("rock under air", AIR); }
Test(energy, never_rises_in_rock_under_water) { expect_no_gain_at_any_order("rock under water", WATER); }
Test(energy, never_rises_at_rate_3) { expect_no_gain("rock under air", AIR, effort_order(), 3, false); }

Test(energy, never_rises_in_cells_of_random_orders_at_their_longest_steps) {
  expect_no_gain("mixed rock under air", AIR, effort_order(), 2, true);
  expect_no_gain("mixed rock under water", WATER, effort_order(), 2, true);
}
