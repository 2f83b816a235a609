/* Runs a model to its end, shows progress, and writes the results. */
#pragma once

#include "comm/comm.h"
#include "io/model.h"

typedef struct run_plan {
  const model *model;
  const char *directory;
  const comm *ranks;
  double started; /* By clock_seconds. */
} run_plan;

/* Touches the directory only once the solver has accepted the problem. */
status simulate(const run_plan *plan, error *err);
