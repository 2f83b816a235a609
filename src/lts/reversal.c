#include "lts/reversal.h"

#include "lts/schedule.h"

#include <math.h>
#include <stdbool.h>

/* To go back to a saved state and to turn round at a segment's end, in updates of every cell. */
static const double updates_per_segment = 1.2;

/* The most spans that can be reversed if none is run more than `repeats` times without a tape: the binomial
 * coefficient of states + repeats over repeats. */
static double reach(int64_t states, int64_t repeats) {
  double ways = repeats >= 0;
  for (int64_t i = 1; i <= repeats && i <= states; i++) ways = ways * (double)(states + repeats + 1 - i) / (double)i;
  return round(ways);
}

static int64_t repeats_for(int64_t spans, int64_t states) {
  int64_t too_few = -1, enough = 1;
  while (reach(states, enough) < (double)spans) enough *= 2;
  while (too_few + 1 < enough) {
    const int64_t middle = (too_few + enough) / 2;
    if (reach(states, middle) < (double)spans)
      too_few = middle;
    else
      enough = middle;
  }
  return enough;
}

int64_t reversal_stride(int64_t spans, int64_t states) {
  const int64_t repeats = repeats_for(spans, states);
  return (int64_t)fmin(reach(states, repeats - 1), (double)spans - reach(states - 1, repeats - 1));
}

double reversal_repeats(int64_t spans, int64_t states) {
  if (spans == 1) return 0;
  const int64_t repeats = repeats_for(spans, states);
  return (double)repeats * (double)spans - reach(states + 1, repeats - 1);
}

static double tape_bytes(const lts_clusters *c, const reversal_sizes *sizes, int64_t length) {
  double bytes = sizes->last_tick;
  for (int k = 0; k < c->count; k++) bytes += (double)reversal_inner_steps(c, k, length) * sizes->tape[k];
  return bytes;
}

/* With as many states as fit and help, but at least the one that the segments of a later period need. */
static reversal_plan plan_for(const lts_clusters *c, int64_t ticks, const reversal_sizes *sizes, double budget,
                              int64_t length) {
  reversal_plan p = {.segment_ticks = length,
                     .segments = divide_up(ticks, length),
                     .span_ticks = max_int64(length, lts_sync_period(c)),
                     .bytes = tape_bytes(c, sizes, length)};
  const int64_t spans = divide_up(ticks, p.span_ticks);
  const int64_t parts = p.span_ticks / length;
  const double fitting = floor((budget - p.bytes) / sizes->state);
  const int reserved = parts > 1;
  if (spans > 1) p.states = (int64_t)clamp_real(fitting, reserved, (double)(spans - 2 + reserved));
  p.bytes += (double)p.states * sizes->state;
  const double repeated = reversal_repeats(spans, reversal_free_states(&p) + 1) * (double)p.span_ticks;
  p.forward_runs = 1 + repeated / (double)ticks + (double)(parts - 1) / 2;
  return p;
}

/* In forward runs. Plans that repeat nothing twice count as equal. */
static double work_of(const lts_clusters *c, int64_t ticks, const reversal_plan *p) {
  if (p->forward_runs <= 2) return 2;
  const double runs_per_update = (double)lts_updates(c, 1) / (double)lts_updates(c, ticks);
  return p->forward_runs + (double)p->segments * updates_per_segment * runs_per_update;
}

/* The clusters' periods, and then multiples of the last that grow by about a 64th. */
static int64_t next_length(const lts_clusters *c, int64_t length) {
  const int64_t period = lts_sync_period(c);
  return length < period ? length * c->rate : length + (1 + length / period / 64) * period;
}

reversal_plan reversal_choose(const lts_clusters *c, int64_t ticks, const reversal_sizes *sizes, double budget) {
  reversal_plan best = plan_for(c, ticks, sizes, budget, 1);
  for (int64_t length = 1; length < ticks;) {
    length = min_int64(next_length(c, length), ticks);
    if (tape_bytes(c, sizes, length) > sizes->longest_tape) break;
    const reversal_plan p = plan_for(c, ticks, sizes, budget, length);
    const double saving = work_of(c, ticks, &best) - work_of(c, ticks, &p);
    const bool both_fit = p.bytes <= budget && best.bytes <= budget;
    if (both_fit && saving != 0 ? saving > 0 : p.bytes < best.bytes) best = p;
  }
  return best;
}
