/* Runs a model to its end, shows progress, and writes the results. */
#pragma once

#include "model/model.h"

typedef struct run_plan {
  const model *model;
  const char *directory;
  double started; /* By clock_seconds. */
} run_plan;

/* Collective; rank 0 speaks for all. Touches the directory only once the solver has accepted the problem. */
status simulate(const run_plan *plan, error *err);
