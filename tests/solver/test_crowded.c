/* A cell with more sources than its basis has rows, which the host sums. Cells with fewer are the reference, and other
 * tests hold those to exact solutions. */
#include "scene.h"

#include "physics/attenuation.h"
#include "physics/gradient.h"
#include "physics/time_cursor.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SOURCES = 3600, PLACES = 3, RECEIVERS = 2, SAMPLES = 101 };
static const double END_TIME = 0.4;

/* In fast rock, in slow rock and in water. */
static const double places[PLACES][3] = {{130, 250, -330}, {270, 120, -60}, {160, 310, 140}};

static point_source sources[MOST_SOURCES];
static time_table *table;

static void make_table(void) { table = time_table_of_samples((double[]){0, 3, -1, 4, 2, 0}, NULL, 6, 0.021, 10); }
static void free_table(void) { free(table); }

TestSuite(crowded, .init = make_table, .fini = free_table);

/* Source i is at a random point in the cell of place i % PLACES. Some began before t = 0, and all end early. */
static point_source source_number(const scene *s, int i) {
  unsigned short state[3] = {(unsigned short)(7919 * i), (unsigned short)(104729 * i), 3};
  point_source source = {.place = scene_locate(s, places[i % PLACES])};
  double sum = 0;
  for (int k = 0; k < 4; k++) sum += source.place.barycentric[k] = 0.1 + erand48(state);
  for (int k = 0; k < 4; k++) source.place.barycentric[k] /= sum;
  for (int u = 0; u < VX; u++) source.moment[u] = 1e10 * (erand48(state) - 0.4);
  if (i % 5 == 0) source.force[i % 3] = 1e6;
  source.time_function = (time_function){
      .kind = i % 2 == 0 ? TIME_TABLE : TIME_TRIANGLE, .center = 0.15 * erand48(state), .sigma = 0.03, .table = table};
  return source;
}

/* With `each` sources in each of the cells, from their number `first` on. Not yet started. */
static scene *fault(int order, bool lossy, int first, int each) {
  const axis across = axis_even(2, 0, 400);
  const boundary open = BOUNDARY_ABSORBING;
  const scene_box box = {{across, across, axis_even(3, -400, 200)}, {ROCK, WATER}, open, open, open, NULL};
  scene *s = scene_create(&box, order, 2, END_TIME);
  s->materials[scene_locate(s, places[1]).cell] = SEDIMENT;
  if (lossy) use_attenuation(&s->problem, &s->terms, attenuation_over(1, 100, 10, 3));
  for (local_index cell = 0; cell < s->mesh.cell_count && lossy; cell++) {
    s->materials[cell].qp = 20;
    s->materials[cell].qs = s->materials[cell].mu > 0 ? 12 : 0;
  }
  for (int i = 0; i < PLACES * each; i++) sources[i] = source_number(s, PLACES * first + i);
  sources_of(&s->problem)->items = sources;
  sources_of(&s->problem)->count = PLACES * each;
  scene_add_receiver(s, (double[]){320, 60, -250});
  scene_add_receiver(s, (double[]){70, 110, 90});
  return s;
}

static scene *run(scene *s) {
  scene_start(s, NULL);
  cr_assert_gt(scene_clusters(s)->count, 1);
  scene_finish(s);
  return s;
}

Test(crowded, a_crowd_is_the_sum_of_its_halves) {
  for (int i = 0; i < 4; i++) {
    const int order = i < 2 ? 2 : 4, rows = order == 2 ? 4 : 20;
    const bool lossy = i % 2 == 1;
    scene *crowd = run(fault(order, lossy, 0, 2 * rows));
    scene *one = run(fault(order, lossy, 0, rows)), *other = run(fault(order, lossy, rows, rows));
    misfit m = {0};
    for (int row = 0; row < RECEIVERS * SAMPLES; row++) {
      double sum[COMPONENTS];
      for (int u = 0; u < COMPONENTS; u++) sum[u] = one->record[row][u] + other->record[row][u];
      misfit_add(&m, crowd->record[row], sum, 1);
    }
    cr_expect_lt(misfit_worst(m), 1e-11, "order %d, %s Q: %g", order, lossy ? "a" : "no", misfit_worst(m));
    cr_expect_eq(solver_describe(crowd->solver).flops, solver_describe(one->solver).flops,
                 "more sources than rows must cost the kernels nothing");
    scene_destroy(crowd);
    scene_destroy(one);
    scene_destroy(other);
  }
}

Test(crowded, threads_change_no_bit) {
  scene *runs[2];
  for (int i = 0; i < 2; i++) {
    omp_set_num_threads(i == 0 ? 1 : 3);
    runs[i] = run(fault(2, true, 0, MOST_SOURCES / PLACES));
  }
  cr_expect_arr_eq(runs[0]->record, runs[1]->record, RECEIVERS * SAMPLES * sizeof *runs[0]->record);
  for (int i = 0; i < 2; i++) scene_destroy(runs[i]);
}

static void hand_over(scene *from, scene *to) {
  memcpy(to->taken, from->taken, sizeof to->taken);
  memcpy(to->record, from->record, RECEIVERS * SAMPLES * sizeof *to->record);
  MUST(hand_over_state(from->solver, to->solver, &err));
}

Test(crowded, a_restart_during_the_slip_changes_no_bit) {
  for (int lossy = 0; lossy < 2; lossy++) {
    scene *whole = fault(2, lossy, 0, 9), *resumed = fault(2, lossy, 0, 9);
    scene_start(whole, NULL);
    scene_start(resumed, NULL);
    while (scene_time(whole) < 0.1) MUST(solver_advance(whole->solver, scene_sync_period(whole), &err));
    hand_over(whole, resumed);
    scene_finish(whole);
    scene_finish(resumed);
    cr_expect_arr_eq(whole->record, resumed->record, RECEIVERS * SAMPLES * sizeof *whole->record);
    scene_destroy(whole);
    scene_destroy(resumed);
  }
}

static status drop_sample(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES],
                          error *err) {
  (void)context, (void)receiver, (void)sample, (void)values, (void)err;
  return OK;
}

/* The sum of the squares of the velocities is quadratic in the sources' strengths. */
Test(crowded, the_gradient_times_the_strengths_is_twice_a_quadratic_misfit) {
  if (adjoint_supports(&(problem){.physics = &wave_physics, .order = 2, .backend = NULL}, &(error){{0}}) != OK)
    cr_skip_test("this build has no adjoint kernels of order 2");
  scene *s = run(fault(2, true, 0, 9));
  double seeds[RECEIVERS * SAMPLES][COMPONENTS] = {{0}}, squares = 0, product = 0;
  for (int row = 0; row < RECEIVERS * SAMPLES; row++) {
    for (int u = VX; u < COMPONENTS; u++) {
      seeds[row][u] = 2 * s->record[row][u];
      squares += s->record[row][u] * s->record[row][u];
    }
  }
  adjoint *a = NULL;
  MUST(adjoint_create(with_sink(&s->problem, (sample_sink){.take = drop_sample}), 0, &a, &err));
  while (!adjoint_describe(a).forward_done) MUST(adjoint_forward(a, &err));
  while (!adjoint_describe(a).backward_done) MUST(gradient_backward(a, seeds[0], &err));
  for (int64_t i = 0; i < sources_of(&s->problem)->count; i++) {
    const source_gradient g = adjoint_source_gradient(a, i);
    for (int u = 0; u < VX; u++) product += g.moment[u] * sources[i].moment[u];
    for (int k = 0; k < 3; k++) product += g.force[k] * sources[i].force[k];
  }
  cr_expect_float_eq(product / squares, 2, 1e-10, "%.12g", product / squares);
  adjoint_destroy(a);
  scene_destroy(s);
}

Test(crowded, a_cursor_reads_the_same_bits_wherever_it_stood) {
  const double samples[] = {0, 3, -1, 4, 2}, times[] = {-0.01, 0.02, 0.025, 0.07, 0.1};
  time_table *uneven = time_table_of_samples(samples, times, 5, 0, 10);
  for (int i = 0; i < 2; i++) {
    const time_function f = {.kind = TIME_TABLE, .center = 0.7, .table = i == 0 ? table : uneven};
    time_cursor cursor = {.function = f};
    for (int n = -300; n <= 300; n++) { /* Back and then forth, through every knot. */
      const double time = 0.68 + 0.0005 * abs(n);
      cr_assert_eq(time_cursor_released(&cursor, time), time_function_released(&f, time), "at %.17g", time);
    }
  }
  free(uneven);
}
