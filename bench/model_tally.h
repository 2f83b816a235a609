/* What each part of a partitioned mesh computes and sends at a tick. Counted, not predicted. */
#pragma once

#include "solver/problem.h"

/* Of one part, at one tick. Work is in elastic updates. */
typedef struct load {
  double work, border_work, bytes_out, bytes_in, messages;
} load;

typedef struct tally {
  int parts;
  load (*loads)[LTS_MAX_CLUSTERS]; /* [part][k]: at a tick when clusters 0 to k are due. */
} tally;

/* Partitions the whole mesh of `p` as a run on that many ranks does. Release out->loads with free(). */
status tally_parts(const problem *p, int parts, tally *out, error *err);
