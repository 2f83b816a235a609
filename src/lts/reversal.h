/* How to go through a run backwards with little memory. The run is cut into *segments* of equal length. A segment is
 * reversed from a *tape*, which is made by running it forwards again, from the nearest *saved state*. Where
 * those stand follows Griewank's binomial rule, which repeats the fewest segments. */
#pragma once

#include "base/numbers.h"
#include "lts/clusters.h"

/* How many segments to run before the next state, on the way to the last of `segments`. `states` counts the free
 * ones, and the one at the start. */
int64_t reversal_stride(int64_t segments, int64_t states);

/* The segments that are run in all, without a tape, to reverse that many. */
double reversal_repeats(int64_t segments, int64_t states);

typedef struct reversal_sizes {
  double state;                  /* All are in bytes. */
  double tape[LTS_MAX_CLUSTERS]; /* Of one step of each cluster. */
  double longest_tape;           /* The limit, whatever the budget. That of one tick is always allowed. */
} reversal_sizes;

typedef struct reversal_plan {
  int64_t segment_ticks, segments, states;
  double bytes;
  double forward_runs; /* The ticks run forwards, with a tape and without, over those of one run. */
} reversal_plan;

/* The steps of a cluster that a tape holds. */
static inline int64_t reversal_tape_steps(const lts_clusters *c, int cluster, int64_t segment_ticks) {
  return divide_up(segment_ticks, c->period[cluster]);
}

/* The plan within the budget that runs forwards least. Of those that do so at most twice, it is the smallest, since
 * fresh memory is slower than arithmetic. If none fits, it is the smallest of all. */
reversal_plan reversal_choose(const lts_clusters *c, int64_t ticks, const reversal_sizes *sizes, double budget);
