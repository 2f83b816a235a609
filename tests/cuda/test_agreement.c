/* The solver's device code gives the CPU's results, however it is launched and whenever the card does the work. */
#include "runs.h"

#include "physics/material.h"

#include <math.h>
#include <stdlib.h>

static const coupled_size small = {.order = 2, .bricks = 1, .ticks = 136};

Test(agreement, the_case_has_faces_of_every_kind) {
  coupled c;
  start_run(&c, (coupled_size){.order = 2, .bricks = 2, .ticks = 72}, "simd");
  const lts_clusters *clusters = solver_describe(c.solver).clusters;
  cr_assert_eq(clusters->count, 4);
  bool seen[2][2][2] = {{{false}}};
  for (local_index cell = 0; cell < c.mesh.cell_count; cell++) {
    for (int face = 0; face < CELL_FACES; face++) {
      if (c.mesh.neighbour_side[cell][face] == NO_SIDE) continue;
      const local_index other = c.mesh.neighbour_side[cell][face] / CELL_FACES;
      const bool between_clusters = clusters->of_cell[cell] != clusters->of_cell[other];
      seen[material_is_fluid(&c.materials[cell])][material_is_fluid(&c.materials[other])][between_clusters] = true;
    }
  }
  for (int i = 0; i < 8; i++) cr_assert(seen[i / 4][i / 2 % 2][i % 2], "no face of kind %d", i);
  cr_assert_eq(c.sources[0].place.cell, c.sources[1].place.cell);
  cr_assert_eq(c.receivers[0].cell, c.receivers[1].cell);
  coupled_free(&c);
}

Test(agreement, the_measure_sees_a_small_change_of_one_source_and_a_nan) {
  coupled plain, changed;
  error err = {{0}};
  whole_run(&plain, small, "simd");
  SUCCEEDS(coupled_create(&changed, small, "simd", &err));
  changed.sources[COUPLED_SOURCES - 1].moment[SXX] *= 1 + 1e-7;
  SUCCEEDS(coupled_start(&changed, &err));
  finish_run(&changed);
  cr_assert_gt(coupled_difference(&changed, &plain), COUPLED_TOLERANCE);
  changed.rows[1][VY] = NAN;
  cr_assert(isnan(coupled_difference(&changed, &plain)));
  coupled_free(&plain);
  coupled_free(&changed);
}

static void agrees_with(const coupled *on_card, coupled_size size, const char *backend) {
  coupled on_cpu;
  whole_run(&on_cpu, size, backend);
  const double difference = coupled_difference(on_card, &on_cpu);
  cr_log_info("order %d: cuda differs from %s by %.1e", size.order, backend, difference);
  cr_assert_leq(difference, COUPLED_TOLERANCE, "order %d, %s: %g", size.order, backend, difference);
  coupled_free(&on_cpu);
}

Test(agreement, all_back_ends_agree_at_every_order) {
  int orders = 0;
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++) {
    error err;
    if (solver_supports(order, PRECISION_DOUBLE, "reference", &err) != OK) continue;
    const coupled_size size = {order, .bricks = order <= 4 ? 2 : 1, .ticks = order <= 4 ? 72 : 24};
    coupled c;
    standin.reverse = order % 2;
    whole_run(&c, size, "cuda");
    agrees_with(&c, size, "reference");
    agrees_with(&c, size, "simd");
    if (solver_supports(order, PRECISION_DOUBLE, "libxsmm", &err) == OK) agrees_with(&c, size, "libxsmm");
    coupled_free(&c);
    orders++;
  }
  cr_assert(orders > 0 && standin_count.kernels_run > 0);
  assert_clean();
}

static void start_rich(coupled *c, const char *backend) {
  error err = {{0}};
  SUCCEEDS(coupled_create(c, (coupled_size){.order = 2, .bricks = 2, .ticks = 72}, backend, &err));
  SUCCEEDS(coupled_enrich(c, &err));
  SUCCEEDS(coupled_compensate(c, &err));
  SUCCEEDS(coupled_weaken(c, &err));
  SUCCEEDS(coupled_start(c, &err));
}

Test(agreement, attenuation_anisotropy_plasticity_and_peaks_agree_too) {
  static const char *const backends[] = {"reference", "cuda", "simd", "libxsmm"};
  coupled runs[4] = {0};
  error err;
  for (int i = 0; i < 4 && solver_supports(2, PRECISION_DOUBLE, backends[i], &err) == OK; i++) {
    start_rich(&runs[i], backends[i]);
    finish_run(&runs[i]);
    cr_expect_leq(coupled_difference(&runs[i], &runs[0]), COUPLED_TOLERANCE, "%s", backends[i]);
  }
  cr_assert(runs[1].terms.peak_sides.count > 0 && standin_count.kernels_run > 0);
  for (int i = 0; i < 4; i++) coupled_free(&runs[i]);
  assert_clean();
}

static void start_mixed(coupled *c, const char *backend, bool is_late) {
  error err = {{0}};
  SUCCEEDS(coupled_create(c, (coupled_size){.order = 4, .bricks = 1, .ticks = 24}, backend, &err));
  SUCCEEDS(coupled_mix(c, &err));
  SUCCEEDS(coupled_enrich(c, &err));
  SUCCEEDS(coupled_compensate(c, &err));
  SUCCEEDS(coupled_weaken(c, &err));
  if (is_late) SUCCEEDS(coupled_delay(c, &err));
  SUCCEEDS(coupled_start(c, &err));
}

Test(agreement, mixed_orders_and_late_starts_agree_too) {
  static const char *const backends[] = {"reference", "cuda", "simd"};
  for (int is_late = 0; is_late < 2; is_late++) {
    coupled runs[3];
    standin.reverse = is_late;
    for (int i = 0; i < 3; i++) {
      start_mixed(&runs[i], backends[i], is_late);
      finish_run(&runs[i]);
      cr_expect_leq(coupled_difference(&runs[i], &runs[0]), COUPLED_TOLERANCE, "%s", backends[i]);
    }
    cr_assert(runs[1].problem.lower_orders != 0 && standin_count.kernels_run > 0);
    for (int i = 0; i < 3; i++) coupled_free(&runs[i]);
  }
  assert_clean();
}

Test(agreement, a_run_goes_on_from_its_records_on_the_same_or_another_back_end) {
  static const char *const pairs[][2] = {{"cuda", "cuda"}, {"simd", "simd"}, {"cuda", "simd"}, {"simd", "cuda"}};
  error err = {{0}};
  for (int i = 0; i < 4; i++) {
    coupled unbroken, resumed;
    start_rich(&unbroken, pairs[i][0]);
    start_rich(&resumed, pairs[i][1]);
    advance_run(&unbroken, 24);
    SUCCEEDS(coupled_resume(&resumed, &unbroken, &err));
    finish_run(&unbroken);
    finish_run(&resumed);
    cr_expect_leq(coupled_difference(&resumed, &unbroken), i < 2 ? 0 : COUPLED_TOLERANCE, "%s to %s", pairs[i][0],
                  pairs[i][1]);
    coupled_free(&unbroken);
    coupled_free(&resumed);
  }
}

/* Runs the small case with one setting changed. */
static double difference_after(void (*change)(coupled *c)) {
  coupled runs[2];
  error err = {{0}};
  for (int i = 0; i < 2; i++) {
    SUCCEEDS(coupled_create(&runs[i], small, i == 0 ? "cuda" : "simd", &err));
    change(&runs[i]);
    SUCCEEDS(coupled_start(&runs[i], &err));
    finish_run(&runs[i]);
  }
  const double difference = coupled_difference(&runs[0], &runs[1]);
  for (int i = 0; i < 2; i++) coupled_free(&runs[i]);
  assert_clean();
  return difference;
}

static void rate_three(coupled *c) { c->problem.stepping = (lts_request){.rate = 3, .clusters = 3}; }
static void global_steps(coupled *c) { c->problem.stepping = (lts_request){.rate = 1}; }
static void no_sources(coupled *c) { sources_of(&c->problem)->count = 0; }
static void at_rest(coupled *c) { c->at_rest = true; }
static void single_precision(coupled *c) { c->problem.precision = PRECISION_SINGLE; }

Test(agreement, at_rate_three) { cr_assert_leq(difference_after(rate_three), COUPLED_TOLERANCE); }
Test(agreement, with_global_steps) { cr_assert_leq(difference_after(global_steps), COUPLED_TOLERANCE); }
Test(agreement, with_no_sources) { cr_assert_leq(difference_after(no_sources), COUPLED_TOLERANCE); }
Test(agreement, from_rest) { cr_assert_leq(difference_after(at_rest), COUPLED_TOLERANCE); }
Test(agreement, in_single_precision) { cr_assert_leq(difference_after(single_precision), 1e-4); }

enum { PIECES = 5 };

/* Cuts each source but the last into unequal pieces, which are more than a cell of order 2 has rows. */
static void crowd(coupled *c, point_source pieces[PIECES * COUPLED_SOURCES]) {
  static const double share[PIECES] = {0.5, -0.25, 0.125, 0.375, 0.25};
  int count = 0;
  for (int i = 0; i < PIECES * (COUPLED_SOURCES - 1); i++) {
    point_source piece = c->sources[i / PIECES];
    for (int u = 0; u < VX; u++) piece.moment[u] *= share[i % PIECES];
    for (int axis = 0; axis < 3; axis++) piece.force[axis] *= share[i % PIECES];
    pieces[count++] = piece;
  }
  pieces[count++] = c->sources[COUPLED_SOURCES - 1];
  sources_of(&c->problem)->items = pieces;
  sources_of(&c->problem)->count = count;
}

Test(agreement, sources_that_the_host_sums_for_a_batch_of_ticks_equal_whole_ones) {
  error err = {{0}};
  for (int lossy = 0; lossy < 2; lossy++) {
    coupled runs[2];
    point_source pieces[PIECES * COUPLED_SOURCES];
    for (int i = 0; i < 2; i++) {
      SUCCEEDS(coupled_create(&runs[i], small, i == 0 ? "cuda" : "simd", &err));
      if (lossy) SUCCEEDS(coupled_enrich(&runs[i], &err));
      if (i == 0) crowd(&runs[i], pieces);
      SUCCEEDS(coupled_start(&runs[i], &err));
      finish_run(&runs[i]);
    }
    cr_assert_gt(solver_describe(runs[0].solver).batch_ticks, 1);
    cr_expect_leq(coupled_difference(&runs[0], &runs[1]), COUPLED_TOLERANCE, "%s Q", lossy ? "a" : "no");
    for (int i = 0; i < 2; i++) coupled_free(&runs[i]);
  }
  assert_clean();
}

Test(agreement, unfused_kernels_agree) {
  const coupled_size size = {.order = 2, .bricks = 1, .ticks = 16};
  coupled c;
  whole_run(&c, size, "cuda-unfused");
  cr_assert_gt(standin_count.kernels_run, 50 * size.ticks);
  agrees_with(&c, size, "reference");
  coupled_free(&c);
  assert_clean();
}

Test(agreement, graphs_thread_order_and_timing_change_no_bit) {
  enum { PLAIN = 1, REVERSE = 2, EAGER = 4, VARIANTS = 8 };
  coupled first, c;
  error err = {{0}};
  whole_run(&first, small, "cuda");
  for (int variant = 1; variant < VARIANTS; variant++) {
    standin.reverse = variant & REVERSE;
    standin.eager = variant & EAGER;
    SUCCEEDS(coupled_create(&c, small, "cuda", &err));
    c.problem.plain_launches = variant & PLAIN;
    const standin_counts before = standin_count;
    SUCCEEDS(coupled_start(&c, &err));
    finish_run(&c);
    cr_assert(same_bits(&c, &first), "variant %d", variant);
    cr_assert_eq(standin_count.captures == before.captures, c.problem.plain_launches);
    cr_assert_eq(standin_count.graph_launches == before.graph_launches, c.problem.plain_launches);
    coupled_free(&c);
  }
  coupled_free(&first);
  assert_clean();
}

Test(agreement, cutting_a_run_and_looking_at_it_change_no_bit) {
  coupled whole, cut;
  error err = {{0}};
  whole_run(&whole, small, "cuda");
  unsigned short seed[3] = {3, 1, 4};
  const int longest[] = {1, 5, 23, 100};
  for (int i = 0; i < 4; i++) {
    start_run(&cut, small, "cuda");
    for (solver_report r = solver_describe(cut.solver); r.tick < r.end_tick; r = solver_describe(cut.solver)) {
      const bool in_sync = r.tick % r.clusters->period[r.clusters->count - 1] == 0;
      if (in_sync && nrand48(seed) % 2) SUCCEEDS(solver_energy(cut.solver, &cut.energy, &err));
      advance_run(&cut, 1 + nrand48(seed) % longest[i]);
    }
    finish_run(&cut);
    cr_assert(same_bits(&cut, &whole), "in pieces of up to %d ticks", longest[i]);
    coupled_free(&cut);
  }
  coupled_free(&whole);
  assert_clean();
}
