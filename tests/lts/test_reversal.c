/* The binomial rule, against a search of every way to place the states. */
#include "lts/reversal.h"

#include <criterion/criterion.h>
#include <math.h>

enum { SEGMENTS = 60, STATES = 6 };

Test(reversal, the_stride_gives_the_fewest_repeats) {
  static double fewest[SEGMENTS + 1][STATES + 1];
  for (int n = 2; n <= SEGMENTS; n++) {
    fewest[n][0] = INFINITY;
    for (int c = 1; c <= STATES; c++) {
      fewest[n][c] = INFINITY;
      for (int first = 1; first < n; first++)
        fewest[n][c] = fmin(fewest[n][c], first + fewest[n - first][c - 1] + fewest[first][c]);
      const int64_t stride = reversal_stride(n, c);
      cr_assert(0 < stride && stride < n);
      cr_assert_eq((double)stride + fewest[n - stride][c - 1] + fewest[stride][c], fewest[n][c],
                   "%d segments, %d states", n, c);
      cr_assert_eq(reversal_repeats(n, c), fewest[n][c]);
    }
  }
}

static const lts_clusters three = {.rate = 2, .count = 3, .period = {1, 2, 4}, .cells = {10, 30, 40}};
static const reversal_sizes sizes = {.state = 50, .tape = {10, 30, 40}, .last_tick = 40, .longest_tape = INFINITY};

Test(reversal, a_plan_fits_its_budget_and_repeats_more_as_that_shrinks) {
  const reversal_plan roomy = reversal_choose(&three, 40000, &sizes, 1e9);
  cr_assert_leq(roomy.forward_runs, 2);
  cr_assert_float_eq(roomy.bytes, 2 * sqrt(40000 * 35 * 50), 0.02 * roomy.bytes, "tape and states must balance");
  double runs = 2;
  for (int shrink = 2; shrink <= 64; shrink *= 2) {
    const reversal_plan p = reversal_choose(&three, 40000, &sizes, roomy.bytes / shrink);
    cr_assert(p.bytes <= roomy.bytes / shrink && p.forward_runs > runs && p.segments * p.segment_ticks >= 40000);
    runs = p.forward_runs;
  }
  cr_assert_eq(reversal_choose(&three, 40000, &sizes, 1).bytes, 90, "the smallest plan is one state and one tick");
}

Test(reversal, a_period_whose_tape_does_not_fit_is_taped_in_parts) {
  const lts_clusters deep = {.rate = 3, .count = 4, .period = {1, 3, 9, 27}, .cells = {10, 10, 10, 10}};
  const reversal_sizes own = {.state = 25, .tape = {10, 10, 10, 10}, .last_tick = 20, .longest_tape = INFINITY};
  const reversal_plan p = reversal_choose(&deep, 4 * 27, &own, 200);
  cr_assert(p.segment_ticks == 9 && p.span_ticks == 27 && p.states == 3 && p.bytes == 195);
  cr_assert_float_eq(p.forward_runs, 1 + 0.75 + 1, 1e-12, "three periods once more, and a third of each three times");
}

Test(reversal, a_limit_on_the_tape_is_made_up_for_by_saved_states) {
  reversal_sizes limited = sizes;
  limited.longest_tape = 1400;
  const reversal_plan p = reversal_choose(&three, 40000, &limited, 1e9);
  cr_assert(p.segment_ticks == 40 && p.states == 998 && p.forward_runs <= 2);
  limited.longest_tape = 0;
  cr_assert_eq(reversal_choose(&three, 40000, &limited, 1e9).segment_ticks, 1);
}
