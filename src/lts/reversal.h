/* How to go through a run backwards with little memory. The run is cut into *segments* of equal length. A segment is
 * reversed from a *tape*, which is made by running it forwards again, from the nearest *saved state*.
 *
 * A state is saved only at a sync tick, where it is smallest, and that of rest at tick 0 takes no memory. The states
 * stand where the binomial rule puts them, which repeats the least (Griewank, Optimization Methods and Software 1,
 * 1992). A segment is whole sync periods, or else the step of a cluster. In the second case one state is kept for the
 * start of the period, from which each of its segments is reached anew. */
#pragma once

#include "base/numbers.h"
#include "lts/clusters.h"

/* How many of `spans` equal parts to run before the next state, on the way to the last part. `states` counts the free
 * ones, and the one at the start. Of the best choices it is the farthest, since early parts cost the least. */
int64_t reversal_stride(int64_t spans, int64_t states);

/* The parts that are run in all, without a tape, to reverse that many. */
double reversal_repeats(int64_t spans, int64_t states);

typedef struct reversal_sizes {
  double state;                  /* All are in bytes. */
  double tape[LTS_MAX_CLUSTERS]; /* Of one step of each cluster. */
  double last_tick;              /* Of the tape of a segment's last tick, for all clusters. */
  double longest_tape;           /* The limit, whatever the budget. That of one tick is always allowed. */
} reversal_sizes;

typedef struct reversal_plan {
  int64_t segment_ticks, segments;
  int64_t span_ticks; /* States are saved at multiples of this: the longer of a segment and a sync period. */
  int64_t states;
  double bytes;
  double forward_runs; /* The ticks run forwards, with a tape and without, over those of one run. */
} reversal_plan;

/* Those that the binomial rule may place, besides that of rest. */
static inline int64_t reversal_free_states(const reversal_plan *p) {
  return p->states - (p->segment_ticks < p->span_ticks && p->states > 0);
}

/* A segment's tape holds the steps that begin after its first tick, up to its last. These are a cluster's before the
 * last tick. */
static inline int64_t reversal_inner_steps(const lts_clusters *c, int cluster, int64_t segment_ticks) {
  return (segment_ticks - 1) / c->period[cluster];
}

/* The plan within the budget that has the least work. Of those that run forwards at most twice, it is the smallest,
 * since fresh memory is about as slow as arithmetic. If none fits, it is the smallest of all. `ticks` is a sync tick.
 */
reversal_plan reversal_choose(const lts_clusters *c, int64_t ticks, const reversal_sizes *sizes, double budget);
