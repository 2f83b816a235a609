/* Reads the seismograms of a results folder back, from whichever format it has. The run need not have finished. Nothing
 * here is collective. */
#pragma once

#include "folder/inventory.h"
#include "seismograms/recording.h"

typedef struct traces traces;

typedef struct trace {
  int64_t samples;
  double interval;
  double *column[RECORD_COLUMNS]; /* NULL if it was not recorded. The pressure comes from the stress if need be. */
} trace;

/* One component of a quantity, or NULL. */
static inline const double *trace_of(const trace *t, quantity q, int component) {
  return t->column[quantity_table[q].first + component];
}

/* Reads only the kinds of file in `own`: a user may keep other records here. Borrows `directory`. Call traces_close
 * after a failure too. */
status traces_open(const char *directory, const inventory *own, traces **out, error *err);

/* The same for the files of a run that records this. */
status traces_open_recorded(const char *directory, const recording *what, traces **out, error *err);

/* The station of this row, from 0, and name in as_run/stations.csv. Fails with BAD_INPUT if its record is missing or
 * damaged. Release `out` with trace_free, after a failure too. */
status traces_read(traces *t, int64_t row, const char *name, trace *out, error *err);

void trace_free(trace *t);
void traces_close(traces *t); /* Accepts NULL. */
