/* The solver on parts of a mesh, on CPUs. The linker's --wrap lets it count exchanges, polls and collectives. */
#include "trial.h"

#include "comm/halo.h"
#include "comm/total.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <string.h>

static struct { int64_t exchanges, polls, agreements; } counted;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
status __real_halo_begin(halo *h, int variant, error *err);
void __real_halo_poll(halo *h);
status __real_comm_first_failure(const comm *ranks, status st, error *err);

status __wrap_halo_begin(halo *h, int variant, error *err) {
  counted.exchanges++;
  return __real_halo_begin(h, variant, err);
}

void __wrap_halo_poll(halo *h) {
  counted.polls++;
  __real_halo_poll(h);
}

status __wrap_comm_first_failure(const comm *ranks, status st, error *err) {
  counted.agreements++;
  return __real_comm_first_failure(ranks, st, err);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void start_counting(void) { memset(&counted, 0, sizeof counted); }

/* A cell sends a polynomial on each face for each step of the finer side: three if either is solid, or else one. A
 * message may have a gap of two before each cluster's. */
static void expect_traffic(const trial *t) {
  const part *p = &t->part;
  const int order = p->problem.order;
  const int64_t bytes = order * (order + 1) / 2 * (p->problem.precision == PRECISION_SINGLE ? 4 : 8);
  int64_t least = 0;
  for (local_index side = 0; side < CELL_FACES * p->mesh.cell_count; side++) {
    const local_index cell = side / CELL_FACES, other = p->mesh.neighbour_side[cell][side % CELL_FACES] / CELL_FACES;
    if (other < p->mesh.cell_count) continue;
    const int finer = p->clusters.of_cell[p->clusters.of_cell[cell] < p->clusters.of_cell[other] ? cell : other];
    const int polynomials = p->materials[cell].mu > 0 || p->materials[other].mu > 0 ? 3 : 1;
    least += t->got.report.end_tick / p->clusters.period[finer] * polynomials * bytes;
  }
  const int64_t ticks = trial_crossing_ticks(t), sent = t->got.report.halo_bytes;
  const int64_t gaps = ticks * (comm_size(t->ranks) - 1) * (p->clusters.count - 1) * 2 * bytes;
  EXPECT(least <= sent && sent <= least + gaps, "%" PRId64 " bytes were sent for %" PRId64, sent, least);
  EXPECT(counted.exchanges == ticks, "%" PRId64 " exchanges for %" PRId64 " ticks", counted.exchanges, ticks);
  EXPECT(t->got.report.wait_seconds > 0, "it waited %g s", t->got.report.wait_seconds);
}

static void every_cut_and_mode_gives_the_same_bits(const comm *ranks, int rate) {
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 2, .bricks = 3, .ticks = 54}, rate, NULL);
  t.started = start_counting;
  trial_run_whole(&t);
  EXPECT(t.whole.report.halo_bytes == 0 && t.whole.report.wait_seconds == 0, "one rank has an exchange");
  for (cut how = 0; how < CUTS; how++) {
    trial_cut(&t, how);
    for (comm_mode mode = COMM_BLOCKING; mode <= COMM_THREAD; mode++) {
      t.part.problem.comm_mode = mode;
      trial_run_part(&t);
      trial_expect_same(&t);
      expect_traffic(&t);
      EXPECT(t.got.report.comm_mode == (mode == COMM_THREAD && !ranks->takes_threads ? COMM_OVERLAP : mode),
             "mode %d became %d", mode, t.got.report.comm_mode);
      if (how == CUT_COARSEST && rate > 1) EXPECT(counted.exchanges < t.got.report.end_tick, "no tick was quiet");
    }
  }
  trial_free(&t);
}

/* These cells have enough work for a team of threads. */
static void the_interior_drives_the_exchange(const comm *ranks, precision wanted, const char *backend, int threads) {
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 4, .bricks = 3, .ticks = 24}, 2, backend);
  t.scene.problem.precision = wanted;
  t.started = start_counting;
  trial_run_whole(&t);
  omp_set_num_threads(threads);
  static const cut cuts[] = {CUT_SLABS, CUT_ONE_CELL};
  for (int i = 0; i < 2; i++) {
    trial_cut(&t, cuts[i]);
    trial_run_part(&t);
    trial_expect_same(&t);
    expect_traffic(&t);
  }
  if (ranks->rank == 0 && threads == 1) EXPECT(counted.polls > counted.exchanges, "%" PRId64 " polls", counted.polls);
  omp_set_num_threads(1);
  trial_free(&t);
}

static void attenuation_and_anisotropy_give_the_same_bits(const comm *ranks) {
  trial t;
  error err;
  trial_create(&t, ranks, (coupled_size){.order = 2, .bricks = 2, .ticks = 54}, 2, NULL);
  EXPECT(coupled_enrich(&t.scene, &err) == OK, "%s", err.message);
  problem_use_term(&t.scene.problem, &peak_motion_term, NULL);
  trial_run_whole(&t);
  for (cut how = 0; how < CUTS; how++) {
    trial_cut(&t, how);
    trial_run_part(&t);
    trial_expect_same(&t);
  }
  trial_free(&t);
}

static void mixed_orders_and_late_starts_give_the_same_bits(const comm *ranks, int rate, bool is_late) {
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 4, .bricks = 2, .ticks = 54}, rate, NULL);
  REQUIRE_OK(coupled_mix(&t.scene, &err));
  REQUIRE_OK(coupled_enrich(&t.scene, &err));
  problem_use_term(&t.scene.problem, &peak_motion_term, NULL);
  if (is_late) REQUIRE_OK(coupled_delay(&t.scene, &err));
  trial_run_whole(&t);
  for (cut how = 0; how < CUTS; how++) {
    trial_cut(&t, how);
    t.part.problem.comm_mode = (comm_mode)(COMM_BLOCKING + how % 3);
    t.restarts = how % 2 != 0;
    trial_run_part(&t);
    trial_expect_same(&t);
  }
  trial_free(&t);
}

static void a_blow_up_is_reported_as_on_one_rank(const comm *ranks, double cfl) {
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 2, .bricks = 2, .ticks = 100000}, 2, NULL);
  t.scene.problem.cfl = cfl;
  trial_run_whole(&t);
  EXPECT(strstr(t.whole.error.message, "unstable") != NULL, "'%s'", t.whole.error.message);
  for (cut how = 0; how < CUTS; how += CUT_EMPTY_FIRST) {
    trial_cut(&t, how);
    trial_run_part(&t);
    trial_expect_failure(&t, FAILED, t.whole.error.message);
  }
  trial_free(&t);
}

static void one_ranks_failure_ends_all(const comm *ranks) {
  trial t;
  trial_create(&t, ranks, (coupled_size){.order = 2, .bricks = 2, .ticks = 200}, 2, NULL);
  t.started = start_counting;
  trial_run_whole(&t);
  trial_cut(&t, CUT_RANDOM);
  problem *p = &t.part.problem;
  const int64_t last_with_receivers =
      comm_reduce_integer(ranks, COMM_MAX, receivers_of(p)->count > 0 ? ranks->rank : 0);
  t.refused_sample = ranks->rank == last_with_receivers ? 10 : 0;
  for (p->comm_mode = COMM_BLOCKING; p->comm_mode <= COMM_THREAD; p->comm_mode++) {
    trial_run_part(&t);
    trial_expect_failure(&t, FAILED, "the disk is full");
    EXPECT(counted.agreements < 10 && counted.exchanges >= 200, "%" PRId64 " collectives", counted.agreements);
  }
  p->comm_mode = COMM_AUTO;
  p->backend = ranks->rank == 1 ? "abacus" : NULL;
  trial_run_part(&t);
  trial_expect_failure(&t, BAD_INPUT, "abacus");
  p->backend = ranks->rank == 1 ? "reference" : NULL;
  trial_run_part(&t);
  trial_expect_failure(&t, BAD_INPUT, "rank 1 reference");
  trial_free(&t);
}

static void totals_are_exact(const comm *ranks) {
  const bool first = ranks->rank == 0;
  const double cancelling = total_of(ranks, (double[]){0x1p60, 0.25, -0x1p60}, 3);
  EXPECT(cancelling == 0.25 * ranks->size, "%a", cancelling);
  EXPECT(total_of(ranks, (double[]){1e-310}, first) == 1e-310, "a tiny term is lost");
  EXPECT(total_of(ranks, (double[]){0}, first) == 0, "nothing adds up to something");
  EXPECT(isinf(total_of(ranks, (double[]){1, first ? 1 : NAN}, 2)), "a NaN is lost");
}

static void run_tests(const comm *ranks) {
  totals_are_exact(ranks);
  for (int rate = 1; rate <= 3; rate++) every_cut_and_mode_gives_the_same_bits(ranks, rate);
  the_interior_drives_the_exchange(ranks, PRECISION_DOUBLE, NULL, 1);
  the_interior_drives_the_exchange(ranks, PRECISION_SINGLE, NULL, 2);
  the_interior_drives_the_exchange(ranks, PRECISION_DOUBLE, "reference", 1);
  a_blow_up_is_reported_as_on_one_rank(ranks, 1.2);
  a_blow_up_is_reported_as_on_one_rank(ranks, 10);
  one_ranks_failure_ends_all(ranks);
  attenuation_and_anisotropy_give_the_same_bits(ranks);
  mixed_orders_and_late_starts_give_the_same_bits(ranks, 3, false);
  mixed_orders_and_late_starts_give_the_same_bits(ranks, 2, true);
}

int main(void) { return trial_main(run_tests); }
