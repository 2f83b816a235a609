/* Writes summary.json, which says what was run and what it cost, and as_run/run.json, which has the first half. */
#pragma once

#include "provenance/history.h"
#include "setup/model.h"
#include "solver/adjoint.h"
#include "json/json.h"

/* Over all ranks. */
typedef struct run_totals {
  int64_t cell_updates, halo_bytes, most_rss_bytes, rss_bytes;
  double flops, mean_wait, longest_wait;
} run_totals;

/* Where the motion had not died down at the end. */
typedef struct still_moving {
  double map_share; /* Of the area, or NAN without maps. */
  int64_t receivers;
  double slipping_share; /* The faults' moment rate, as a share of its peak. */
} still_moving;

typedef struct run_summary {
  const char *version; /* Of the program. */
  const char *config;  /* The file's path. */
  const model *model;
  void (*add_outputs)(const void *outputs, json *j); /* Adds their fields to the top level. */
  const void *outputs;
  solver_report solver; /* This rank's own. */
  const run_history *history;

  /* Only summary.json has these. */
  model_accuracy accuracy;
  const still_moving *moving;    /* NULL after an adjoint run. */
  const adjoint_report *adjoint; /* NULL after a forward run. */
  double misfit;                 /* NAN if the user gave the adjoint sources. */
  run_totals totals;             /* Set by summary_write. */
  double report_seconds;
} run_summary;

/* Both are collective. A file appears whole or not at all, so summary.json marks a finished run. */
status summary_write_start(const char *directory, const run_summary *s, error *err);
status summary_write(const char *directory, run_summary *s, error *err);

/* For rank 0 alone, after summary_write. The report is made from the file, so its time is added afterwards. */
status summary_add_report(const char *directory, run_summary *s, double seconds, error *err);

/* Collective. Whether a run has finished in the folder that went as far as this clock asks. */
bool summary_has_reached(const comm *ranks, const char *directory, const model_clock *clock);

/* Not collective. For seismograms from Green's functions: as_run/run.json, with their times and their sources. */
status summary_write_records(const char *directory, const model *m, error *err);
