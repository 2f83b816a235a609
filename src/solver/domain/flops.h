/* The updates and flops of a domain's steps. A flop is counted as by tensorgen, and idle lanes are not. */
#pragma once

#include "solver/domain/domain.h"

/* This rank's cells that have one cluster and one start. */
typedef struct cohort {
  int cluster;
  int32_t start;
  int64_t cells;
  double flops; /* Of one step of them all. */
} cohort;

typedef struct cohorts {
  cohort *of; /* Release it with free(), after a failure too. */
  int64_t count, capacity;
} cohorts;

status cohorts_find(const domain *d, cohorts *out, error *err);

typedef struct stepping_work {
  int64_t updates;
  double flops;
} stepping_work;

/* Of the steps that begin before a tick. */
stepping_work cohorts_work_before(const cohorts *all, const lts_clusters *c, int64_t tick);
