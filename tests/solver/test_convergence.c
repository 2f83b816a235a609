/* Oblique plane waves in a periodic cube, on a mesh and on that mesh with every brick cut smaller. */
#include "effort.h"
#include "exact_waves.h"
#include "mixing.h"
#include "scene.h"

#include <math.h>

static const double SIDE = 1000;

/* None of them runs along the bricks' diagonal, which is (1, 1, 1). */
static wave_set oblique_waves(material m) {
  const double k = 2 * M_PI / SIDE, wave_vectors[3][3] = {{k, -k, k}, {-k, k, k}, {k, k, -k}};
  wave_set set = {.count = m.mu > 0 ? 3 : 1};
  for (int kind = 0; kind < set.count; kind++) set.waves[kind] = wave_along(m, (wave_kind)kind, wave_vectors[kind]);
  return set;
}

/* Above rate 1, two slabs of thin bricks make three clusters. */
static axis graded_axis(int rate, int cuts) {
  if (rate == 1) return axis_even(4 * cuts, 0, SIDE);
  axis a = axis_even(cuts, 0, SIDE * 0.11 / (rate * rate));
  axis_extend(&a, cuts, SIDE * 0.2 / rate);
  axis_extend(&a, 4 * cuts, SIDE);
  return a;
}

/* After half a period of the slowest wave. */
static misfit run(material m, int order, int lowest, int rate, int cuts) {
  const axis even = graded_axis(1, cuts);
  const scene_box box = {.axes = {graded_axis(rate, cuts), even, even}, .media = {m, m}};
  scene *s = scene_create(&box, order, rate, SIDE / sqrt(3) / slowest_speed(m) / 2);
  s->problem.stepping.clusters = 3;
  if (lowest < order) MUST(mix_orders(&s->problem, 1U << lowest, &s->orders, &err));
  moment_in_time now = {.waves = oblique_waves(m)};
  const field exact = {.size = COMPONENTS, .evaluate = waves_at_moment, .context = &now};
  scene_start(s, &exact);
  cr_assert_eq(scene_clusters(s)->count, rate == 1 ? 1 : 3);
  for (int k = 0; k < scene_clusters(s)->count; k++)
    cr_assert_geq(scene_clusters(s)->cells[k], s->mesh.cell_count / 10);
  scene_finish(s);
  now.time = scene_time(s);
  const misfit result = scene_misfit(s, exact, 0, SIDE);
  scene_destroy(s);
  return result;
}

static void expect_design_order(material m, int order, int rate) {
  const int cuts = order == 2 ? 2 : 1; /* Order 2 needs more cells to resolve the waves at all. */
  const misfit coarse = run(m, order, order, rate, cuts), fine = run(m, order, order, rate, cuts + 1);
  const double refinement = log((cuts + 1.0) / cuts);
  const double stress = log(misfit_stress(coarse) / misfit_stress(fine)) / refinement;
  const double velocity = log(misfit_velocity(coarse) / misfit_velocity(fine)) / refinement;
  cr_log_info("%s, rate %d, order %d: converges at %.2f (stress) and %.2f (velocity), to %.1e",
              m.mu > 0 ? "elastic" : "acoustic", rate, order, stress, velocity, misfit_worst(fine));
  cr_expect(fabs(stress - order) <= 0.5 && fabs(velocity - order) <= 0.5, "order %d at rate %d", order, rate);
}

static void expect_design_orders(material m, int rate) {
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++)
    if (effort_covers(order)) expect_design_order(m, order, rate);
}

Test(convergence, elastic_with_global_steps) { expect_design_orders(ROCK, 1); }
Test(convergence, acoustic_with_global_steps) { expect_design_orders(WATER, 1); }
Test(convergence, elastic_with_local_steps) { expect_design_orders(ROCK, 2); }
Test(convergence, acoustic_with_local_steps) { expect_design_orders(WATER, 2); }

/* Each cell has one of the two at random. */
Test(convergence, of_two_orders_is_that_of_the_lower_with_a_smaller_error) {
  const int order = effort_order(), lowest = order - 1;
  if (solver_supports(lowest, PRECISION_DOUBLE, NULL, &(error){""}) != OK) cr_skip_test("no order %d", lowest);
  for (int is_fluid = 0; is_fluid < 2; is_fluid++) {
    const material m = is_fluid ? WATER : ROCK;
    const double coarse = misfit_worst(run(m, order, lowest, 2, 1)), fine = misfit_worst(run(m, order, lowest, 2, 2));
    cr_log_info("orders %d and %d converge at %.2f, to %.1e", order, lowest, log2(coarse / fine), fine);
    cr_expect_gt(log2(coarse / fine), lowest - 0.5);
    cr_expect_lt(coarse, misfit_worst(run(m, lowest, lowest, 2, 1)));
  }
}
