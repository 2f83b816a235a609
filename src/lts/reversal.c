#include "lts/reversal.h"

#include "base/numbers.h"

#include <math.h>
#include <stdbool.h>

/* The most segments that can be reversed if none is run more than `repeats` times without a tape: the binomial
 * coefficient of states + repeats over repeats. */
static double reach(int64_t states, int64_t repeats) {
  double ways = repeats >= 0;
  for (int64_t i = 1; i <= repeats && i <= states; i++) ways = ways * (double)(states + repeats + 1 - i) / (double)i;
  return round(ways);
}

static int64_t repeats_for(int64_t segments, int64_t states) {
  int64_t too_few = -1, enough = 1;
  while (reach(states, enough) < (double)segments) enough *= 2;
  while (too_few + 1 < enough) {
    const int64_t middle = (too_few + enough) / 2;
    if (reach(states, middle) < (double)segments)
      too_few = middle;
    else
      enough = middle;
  }
  return enough;
}

int64_t reversal_stride(int64_t segments, int64_t states) {
  const int64_t repeats = repeats_for(segments, states);
  return (int64_t)fmax(1, fmax(reach(states, repeats - 2), (double)segments - reach(states - 1, repeats)));
}

double reversal_repeats(int64_t segments, int64_t states) {
  if (segments == 1) return 0;
  const int64_t repeats = repeats_for(segments, states);
  return (double)repeats * (double)segments - reach(states + 1, repeats - 1);
}

static double tape_bytes(const lts_clusters *c, const reversal_sizes *sizes, int64_t length) {
  double bytes = 0;
  for (int k = 0; k < c->count; k++) bytes += (double)reversal_tape_steps(c, k, length) * sizes->tape[k];
  return bytes;
}

/* With as many states as fit and help, but at least the one that several segments need. */
static reversal_plan plan_for(const lts_clusters *c, int64_t ticks, const reversal_sizes *sizes, double budget,
                              int64_t length) {
  reversal_plan p = {
      .segment_ticks = length, .segments = divide_up(ticks, length), .bytes = tape_bytes(c, sizes, length)};
  p.states = (int64_t)clamp_real(floor((budget - p.bytes) / sizes->state), 1, (double)p.segments - 1);
  p.bytes += (double)p.states * sizes->state;
  p.forward_runs = 1 + reversal_repeats(p.segments, p.states) * (double)length / (double)ticks;
  return p;
}

static bool is_better(const reversal_plan *a, const reversal_plan *b, double budget) {
  const double runs_a = fmax(2, a->forward_runs);
  const double runs_b = fmax(2, b->forward_runs);
  const bool both_fit = a->bytes <= budget && b->bytes <= budget;
  return both_fit && runs_a != runs_b ? runs_a < runs_b : a->bytes < b->bytes;
}

reversal_plan reversal_choose(const lts_clusters *c, int64_t ticks, const reversal_sizes *sizes, double budget) {
  reversal_plan best =
      plan_for(c, ticks, sizes, budget, tape_bytes(c, sizes, ticks) <= sizes->longest_tape ? ticks : 1);
  for (int64_t length = 1; length < ticks && tape_bytes(c, sizes, length) <= sizes->longest_tape;
       length += 1 + length / 64) {
    const reversal_plan p = plan_for(c, ticks, sizes, budget, length);
    if (is_better(&p, &best, budget)) best = p;
  }
  return best;
}
