/* What must not change a result, on a patchwork of solids and fluids that has every kind of face. */
#include "mesh/geometry.h"
#include "scene.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static const double BRICK = 100, END_TIME = 0.06;

static void crumple(double position[3]) {
  const double x = position[0], y = position[1], z = position[2];
  position[0] += 9 * sin(y + 2 * z);
  position[1] += 9 * sin(3 * x + z);
  position[2] += 9 * sin(x + 5 * y);
}

/* Each cell is a solid or a fluid at random. Speeds fall from the bottom up by a factor of rate^3, so there are at
 * least three clusters. Sources, a receiver in each brick of a column, and a start from noise reach every cell. */
static scene *patchwork(int bricks, int order, int rate, int grading) {
  const axis across = axis_even(bricks, 0, bricks * BRICK), z = axis_even(4, 0, 4 * BRICK);
  const scene_box box = {{across, across, z}, {ROCK, ROCK},          BOUNDARY_ABSORBING,
                         BOUNDARY_ABSORBING,  BOUNDARY_FREE_SURFACE, crumple};
  scene *s = scene_create(&box, order, rate, END_TIME);
  s->problem.stepping.clusters = 3;
  unsigned short state[3] = {4, 5, 6};
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++) {
    double center[3];
    mesh_cell_center(&s->mesh, cell, center);
    const double stiffness = pow(grading, -2 * center[2] / BRICK) * (1 + erand48(state));
    const material m = erand48(state) < 0.5 ? ROCK : (material){.rho = WATER.rho, .lambda = 6 * WATER.lambda};
    s->materials[cell] = (material){.rho = m.rho, .lambda = stiffness * m.lambda, .mu = stiffness * m.mu};
  }
  for (int i = 0; i < 8; i++) scene_add_receiver(s, (double[]){30 + 19 * i, 170 - 17 * i, 25 + 49 * i});
  return s;
}

static point_source some_source(int seed) {
  const double k = seed + 1;
  return (point_source){.moment = {1e10 * k, -2e10, 3e10, 2e10 / k, -1e10, 1e10},
                        .force = {1e6, -2e6 * k, 1e6},
                        .time_function = {.kind = TIME_GAUSSIAN, .center = 0.02 + 0.003 * k, .sigma = 0.005}};
}

static scene *started(scene *s) {
  for (int i = 0; i < 6; i++) scene_add_source(s, (double[]){160 - 23 * i, 40 + 21 * i, 30 + 65 * i}, some_source(i));
  const field noise = scene_noise(s);
  scene_start(s, &noise);
  return s;
}

static scene *finished(scene *s) {
  scene_finish(s);
  return s;
}

static double worst_receiver(const scene *s, const scene *reference) {
  double worst = 0;
  for (int64_t r = 0; r < receivers_of(&s->problem)->count; r++) {
    misfit m = {0};
    for (int64_t i = 0; i < s->taken[r]; i++) misfit_add(&m, scene_sample(s, r, i), scene_sample(reference, r, i), 1);
    worst = worse(worst, misfit_worst(m));
  }
  return worst;
}

/* Destroys the first. */
static void expect_same_bits(scene *s, const scene *reference, const char *what) {
  cr_assert_eq(scene_clusters(s)->count, 3);
  cr_expect_eq(worst_receiver(s, reference), 0, "%s changed the records", what);
  cr_expect_eq(scene_energy(s), scene_energy(reference), "%s changed the final energy", what);
  scene_destroy(s);
}

Test(invariants, threads_change_no_bit) {
  omp_set_num_threads(1);
  scene *one = finished(started(patchwork(8, 2, 2, 2)));
  cr_assert_eq(solver_describe(one->solver).threads, 1);
  for (int threads = 2; threads <= 3; threads++) {
    omp_set_num_threads(threads);
    scene *several = finished(started(patchwork(8, 2, 2, 2)));
    cr_assert_eq(solver_describe(several->solver).threads, threads);
    expect_same_bits(several, one, "threads");
  }
  scene_destroy(one);
}

Test(invariants, cutting_a_run_and_looking_at_it_change_no_bit) {
  scene *whole = finished(started(patchwork(2, 4, 3, 3)));
  for (int64_t stride = 1; stride < 12; stride += 3) {
    scene *s = started(patchwork(2, 4, 3, 3));
    for (solver_report now = solver_describe(s->solver); now.tick < now.end_tick; now = solver_describe(s->solver)) {
      if (stride != 4 && now.tick % scene_sync_period(s) == 0) {
        double values[COMPONENTS];
        MUST(solver_values(s->solver, 1, &s->sources[0].place, values, &err));
        cr_assert_eq(scene_energy(s), scene_energy(s));
      }
      MUST(solver_advance(s->solver, 0, &err));
      MUST(solver_advance(s->solver, stride, &err));
    }
    cr_expect_eq(solver_describe(s->solver).cell_updates, solver_describe(whole->solver).cell_updates);
    expect_same_bits(finished(s), whole, "cutting");
  }
  scene_destroy(whole);
}

Test(invariants, receivers_change_no_bit_and_may_share_a_cell) {
  scene *few = finished(started(patchwork(2, 4, 2, 2))), *none = patchwork(2, 4, 2, 2), *many = patchwork(2, 4, 2, 2);
  receivers_of(&none->problem)->count = 0;
  expect_same_bits(finished(started(none)), few, "having no receivers");

  /* The extra ones lie in the cell of the fourth, and the last is at its very place. */
  for (int i = 19; i >= 0; i--) {
    mesh_point *extra = &many->receivers[receivers_of(&many->problem)->count++];
    *extra = many->receivers[3];
    for (int k = 0; k < 4; k++) extra->barycentric[k] += (0.25 - extra->barycentric[k]) * i / 20;
  }
  finished(started(many));
  const int64_t last = receivers_of(&many->problem)->count - 1;
  const size_t record_bytes = (size_t)many->taken[3] * sizeof *many->record;
  cr_expect_arr_eq(scene_sample(many, last, 0), scene_sample(many, 3, 0), record_bytes);
  cr_expect_arr_neq(scene_sample(many, last - 1, 0), scene_sample(many, 3, 0), record_bytes);
  expect_same_bits(few, many, "more receivers");
  scene_destroy(many);
}

Test(invariants, a_sample_at_a_sync_tick_is_the_solution_there) {
  scene *s = patchwork(2, 4, 2, 2);
  s->problem.stepping.dt = 1.0 / 8192; /* So that times are exact. */
  receivers_of(&s->problem)->interval = 8 * s->problem.stepping.dt;
  s->problem.end_time = 10.5 * receivers_of(&s->problem)->interval;
  started(s);
  double values[11][8][COMPONENTS];
  for (int i = 0; i <= 10; i++) {
    MUST(solver_values(s->solver, 8, s->receivers, (double *)values[i], &err));
    MUST(solver_advance(s->solver, 8, &err));
  }
  cr_assert_eq(finished(s)->taken[0], 11);
  misfit m = {0};
  for (int i = 0; i < 11 * 8; i++) misfit_add(&m, scene_sample(s, i % 8, i / 8), values[i / 8][i % 8], 1);
  cr_expect_lt(misfit_worst(m), 1e-13);
  scene_destroy(s);
}

/* Sources `first` to `last` of a list of 12: every third is in a cell of its own, and the rest share one. */
static scene *with_sources(int first, int last) {
  scene *s = patchwork(2, 4, 2, 2);
  for (int i = first; i <= last; i++) {
    scene_add_source(s, i % 3 == 0 ? (double[]){50, 120, 30 + 35 * i} : (double[]){70 + i, 145, 120},
                     some_source(i % 5));
    if (i % 3 != 0) cr_assert_eq(s->sources[i - first].place.cell, scene_locate(s, (double[]){70, 145, 120}).cell);
  }
  scene_start(s, NULL);
  return finished(s);
}

Test(invariants, sources_add_up_also_in_one_cell) {
  scene *together = with_sources(0, 11), *sum = with_sources(0, 0);
  for (int i = 1; i <= 11; i++) {
    scene *alone = with_sources(i, i);
    for (int64_t row = 0; row < receivers_of(&sum->problem)->count * sum->taken[0]; row++)
      for (int k = 0; k < COMPONENTS; k++) sum->record[row][k] += alone->record[row][k];
    scene_destroy(alone);
  }
  cr_expect_lt(worst_receiver(together, sum), 1e-11);
  scene_destroy(together);
  scene_destroy(sum);
}

Test(invariants, the_reference_back_end_agrees_with_simd) {
  static const int rates[] = {2, 3, 5}, orders[] = {4, 2, 2};
  for (int i = 0; i < 3; i++) {
    scene *both[2];
    for (int k = 0; k < 2; k++) {
      both[k] = patchwork(2, orders[i], rates[i], rates[i]);
      both[k]->problem.backend = k == 0 ? "reference" : "simd";
      cr_assert_str_eq(solver_describe(finished(started(both[k]))->solver).backend, both[k]->problem.backend);
      cr_assert_eq(scene_clusters(both[k])->count, 3);
    }
    const double off = worst_receiver(both[1], both[0]);
    cr_log_info("rate %d, order %d: simd is %.1e from reference", rates[i], orders[i], off);
    cr_expect_lt(off, 1e-10, "rate %d", rates[i]);
    for (int k = 0; k < 2; k++) scene_destroy(both[k]);
  }
}

/* Both back ends share the schedule and the slots, which this checks: a wrong slot leaves a difference that does not
 * shrink. For noise, whose jumps are large, the scheme is of first order in time. */
Test(invariants, local_steps_tend_to_global_steps_as_they_shrink) {
  for (int rate = 2; rate <= 5; rate++) {
    double off[2];
    for (int fine = 0; fine < 2; fine++) {
      scene *both[2];
      for (int k = 0; k < 2; k++) {
        both[k] = patchwork(2, 2, k == 0 ? 1 : rate, rate);
        both[k]->problem.cfl = fine ? 0.01 : 0.04;
        const field noise = scene_noise(both[k]);
        scene_start(both[k], &noise);
        scene_finish(both[k]);
      }
      cr_assert_eq(scene_clusters(both[1])->count, 3);
      off[fine] = worst_receiver(both[1], both[0]);
      for (int k = 0; k < 2; k++) scene_destroy(both[k]);
    }
    cr_log_info("rate %d: local steps are %.1e from global steps, and %.1e at a quarter of the cfl", rate, off[0],
                off[1]);
    cr_expect(off[1] < off[0] / 3 && off[1] < 0.01, "rate %d", rate);
  }
}

Test(invariants, single_precision_far_from_the_origin_agrees_with_double) {
  scene *both[2];
  for (int k = 0; k < 2; k++) {
    scene *s = both[k] = patchwork(2, 4, 2, 2);
    const point_source magnitude_7 = {.moment = {1e19, 0, 1e19, 3e19, 0, -2e19},
                                      .time_function = {.kind = TIME_GAUSSIAN, .center = 0.02, .sigma = 0.005}};
    scene_add_source(s, (double[]){110, 90, 140}, magnitude_7);
    s->problem.precision = k == 0 ? PRECISION_DOUBLE : PRECISION_SINGLE;
    s->problem.end_time = 5 * END_TIME;
    for (local_index v = 0; k == 1 && v < s->mesh.vertex_count; v++) {
      s->mesh.vertices[v][0] += 612345.6;
      s->mesh.vertices[v][1] += 5432109.8;
    }
    scene_start(s, NULL);
    scene_finish(s);
  }
  const double off = worst_receiver(both[1], both[0]);
  cr_log_info("single precision is %.1e from double", off);
  cr_expect(1e-9 < off && off < 1e-4);
  for (int k = 0; k < 2; k++) scene_destroy(both[k]);
}
