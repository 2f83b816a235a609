/* What the host asks of the card while the solver steps. */
#include "runs.h"

enum { TICKS = 1280, STRETCH = 256 };

/* The counts for some more ticks. */
static standin_counts counted(coupled *c, int64_t ticks) {
  standin_count = (standin_counts){0};
  advance_run(c, ticks);
  return standin_count;
}

Test(traffic, a_graph_holds_many_ticks_and_is_captured_once) {
  coupled c;
  start_run(&c, (coupled_size){2, 1, TICKS}, "cuda");
  cr_assert_geq(counted(&c, STRETCH).captures, 1);
  const standin_counts n = counted(&c, TICKS - STRETCH);
  cr_assert_eq(n.captures, 0);
  cr_assert_leq(n.launches, (TICKS - STRETCH) / 32, "only the watchdog's kernels are launched one by one");
  cr_assert_geq(n.kernels_run, TICKS - STRETCH);
  cr_assert_leq(n.graph_launches, (TICKS - STRETCH) / 32);
  coupled_free(&c);
  assert_clean();
}

Test(traffic, stepping_in_odd_pieces_soon_needs_no_new_graph) {
  coupled c;
  start_run(&c, (coupled_size){2, 1, TICKS}, "cuda");
  for (int i = 0; i < 64; i++) advance_run(&c, 7);
  int64_t captures = 0;
  for (int i = 0; i < 64; i++) captures += counted(&c, 7).captures;
  cr_assert_eq(captures, 0);
  coupled_free(&c);
}

/* Too few ticks for the watchdog to look. */
static standin_counts steady_counts(int bricks, int64_t receivers) {
  coupled c;
  error err = {{0}};
  SUCCEEDS(coupled_create(&c, (coupled_size){2, bricks, TICKS}, "cuda", &err));
  receivers_of(&c.problem)->count = receivers;
  SUCCEEDS(coupled_start(&c, &err));
  const standin_counts n = counted(&c, STRETCH);
  for (int r = 0; r < receivers; r++) cr_assert_gt(c.taken[r], 5, "samples must come while the run goes on");
  coupled_free(&c);
  return n;
}

Test(traffic, only_the_receivers_series_come_back) {
  cr_assert_eq(steady_counts(1, 0).bytes_to_host, 0);
  /* A series has room for the highest order's terms. It is padded by one number. */
  const int64_t series = sizeof(double) + MAX_ORDER * COMPONENTS * sizeof(double),
                got = steady_counts(2, COUPLED_RECEIVERS).bytes_to_host;
  cr_assert(got > 0 && got <= series * COUPLED_RECEIVERS * STRETCH, "%d bytes", (int)got);
}

Test(traffic, what_goes_to_the_card_does_not_grow_with_the_mesh) {
  const int64_t few = steady_counts(1, 0).bytes_to_device, nine_times = steady_counts(3, 0).bytes_to_device;
  cr_assert(few > 0 && nine_times < 1.5 * (double)few, "%d bytes, then %d", (int)few, (int)nine_times);
}

Test(traffic, the_card_has_work_whenever_the_host_waits_for_samples) {
  const standin_counts n = steady_counts(1, COUPLED_RECEIVERS);
  cr_assert_geq(n.waits, 4);
  cr_assert_eq(n.stalls, 1, "only the end of solver_advance may drain the card, but there were %d stalls",
               (int)n.stalls);
}

Test(traffic, a_whole_run_fetches_less_than_one_solution) {
  coupled c;
  error err = {{0}};
  SUCCEEDS(coupled_create(&c, (coupled_size){2, 3, 512}, "cuda", &err));
  receivers_of(&c.problem)->count = 0;
  SUCCEEDS(coupled_start(&c, &err));
  const standin_counts n = counted(&c, 512);
  const int64_t fluid_solution = c.mesh.cell_count * 4 * 4 * (int64_t)sizeof(double);
  cr_assert(n.bytes_to_host > 0 && n.bytes_to_host < fluid_solution, "the watchdog took %d bytes",
            (int)n.bytes_to_host);
  coupled_free(&c);
}
