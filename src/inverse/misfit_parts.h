/* What the files misfit*.c share. */
#pragma once

#include "inverse/misfit.h"
#include "inverse/processing.h"
#include "seismograms/recording.h"

/* One trace of the data, and the weighted sum of the unknowns that it stands for. */
typedef struct channel {
  double of[COMPONENTS];
  double weight;
  int64_t first; /* The receiver's sample at which `data` begins. */
  samples data;  /* At the receiver's own times. */
} channel;

typedef struct comparison {
  const node *windows; /* NULL is the whole run. */
  int count;
  channel *channels;
} comparison;

struct misfit {
  const node *keys;
  model *model;
  bool has_sources;
  band_pass filter;
  double taper;
  int64_t station_count, trace_count; /* Those with data, on all ranks. */
  int64_t traces_of[QUANTITIES];      /* By what their files hold. */
  int64_t filtered_count;             /* Those that were given the sources' low-pass. */

  comparison *comparisons; /* For each of this rank's receivers. */
  int64_t sample_count;
  double *values;      /* [receiver][sample][COMPONENTS]: the samples, and in the end their seeds. */
  comm_received parts; /* On rank 0: each station's part of the misfit. */
};

/* Collective. Checks `keys`, and sets the filter and the taper. */
status misfit_read_keys(misfit *f, error *err);

/* A station's weight for "vx", "vy", "vz" or "p", and its windows or NULL. */
double misfit_weight(const misfit *f, const station *s, const char *component);
const node *misfit_windows(const misfit *f, const station *s);

/* The factor that windows put on a residual at a time. */
double misfit_window_at(const misfit *f, const node *windows, double time);

/* Collective. Fills in the comparisons and their counts. */
status misfit_load_data(misfit *f, const char *directory, error *err);
