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

Test(reversal, a_plan_fits_its_budget_and_repeats_more_as_that_shrinks) {
  const lts_clusters c = {.rate = 2, .count = 3, .period = {1, 2, 4}};
  const reversal_sizes sizes = {.state = 100, .tape = {10, 30, 40}, .longest_tape = INFINITY};
  const reversal_plan roomy = reversal_choose(&c, 40000, &sizes, 1e9);
  cr_assert_leq(roomy.forward_runs, 2);
  cr_assert_float_eq(roomy.bytes, 2 * sqrt(40000 * 35 * 100), 0.02 * roomy.bytes, "tape and states must balance");
  double runs = 2;
  for (int shrink = 2; shrink <= 64; shrink *= 2) {
    const reversal_plan p = reversal_choose(&c, 40000, &sizes, roomy.bytes / shrink);
    cr_assert(p.bytes <= roomy.bytes / shrink && p.forward_runs > runs && p.segments * p.segment_ticks >= 40000);
    runs = p.forward_runs;
  }
  cr_assert_eq(reversal_choose(&c, 40000, &sizes, 1).bytes, 180, "the smallest plan is one state and one tick");
}

Test(reversal, a_limit_on_the_tape_is_made_up_for_by_saved_states) {
  const lts_clusters c = {.rate = 2, .count = 3, .period = {1, 2, 4}};
  reversal_sizes sizes = {.state = 100, .tape = {10, 30, 40}, .longest_tape = 1400};
  const reversal_plan p = reversal_choose(&c, 40000, &sizes, 1e9);
  cr_assert(p.segment_ticks == 40 && p.states == 999 && p.forward_runs <= 2);
  sizes.longest_tape = 0;
  cr_assert_eq(reversal_choose(&c, 40000, &sizes, 1e9).segment_ticks, 1);
}
