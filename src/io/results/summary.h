/* Writes summary.json: what was run, and what it cost. */
#pragma once

#include "model/model.h"
#include "solver/solver.h"

/* Rises when a field of summary.json or a column of the seismograms changes its meaning or goes. */
enum { OUTPUT_FORMAT_VERSION = 1 };

typedef struct run_summary {
  const char *version; /* Of the program. */
  const model *model;
  solver_report solver; /* This rank's own. */
  double setup_seconds, stepping_seconds, total_seconds;
} run_summary;

/* Collective: rank 0 writes for all. The file appears whole or not at all, so it marks a finished run. */
status summary_write(const char *directory, const run_summary *s, error *err);
