/* What the files misfit*.c share. */
#pragma once

#include "inverse/misfit.h"
#include "inverse/processing.h"
#include "seismograms/recording.h"

/* One trace of the data, and the weighted sum of the unknowns that it stands for, or whose integral it does. */
typedef struct channel {
  double of[COMPONENTS];
  bool is_displacement;
  double weight;
  int64_t first; /* The receiver's sample at which `data` begins. */
  samples data;  /* At the receiver's own times. */
} channel;

typedef struct comparison {
  const node *keys; /* The receiver's own under `stations`, or NULL. */
  int count;
  channel *channels;
} comparison;

struct misfit {
  const node *keys;
  model *model;
  bool has_sources;
  bool has_travel_times;
  quantity motion; /* The one that is compared. */
  band_pass filter;
  double taper;
  int64_t station_count, trace_count; /* Those with data, on all ranks. */
  int64_t traces_of[QUANTITIES];      /* By what their files hold. */
  int64_t filtered_count;             /* Those that were given the sources' low-pass. */

  comparison *comparisons; /* For each of this rank's receivers. */
  int64_t sample_count;
  double *values;      /* [receiver][sample][COMPONENTS]: the samples, and in the end their seeds. */
  comm_received parts; /* On rank 0: each station's part of the misfit. */

  struct delay_row *delays; /* This rank's travel times. */
  int64_t delay_count, delay_capacity;
  comm_received all_delays; /* On rank 0. */
};

/* Collective. Checks `keys`, and sets the kind of misfit, the filter, the taper and each receiver's keys. */
status misfit_read_keys(misfit *f, error *err);

/* A station's weight for "vx", "vy", "vz" or "p", and its windows, or NULL for the whole run. */
double misfit_weight(const misfit *f, const comparison *with, const char *component);
const node *misfit_windows(const misfit *f, const comparison *with);

/* A window's start and end as t. NULL is the whole run. */
void misfit_span_of(const misfit *f, const node *window, double span[2]);

/* The factor that one window, or a list of them, puts on a trace at a time of the solver's. */
double misfit_span_at(const misfit *f, const double span[2], double time);
double misfit_window_at(const misfit *f, const node *windows, double time);

/* Collective. Fills in the comparisons and their counts. */
status misfit_load_data(misfit *f, const char *directory, error *err);

/* Adds a channel's misfit of travel times to *value, and turns the synthetic into its derivative. Spoils the data. */
status misfit_compare_times(misfit *f, int64_t receiver, const channel *c, const samples *synthetic, double *value,
                            error *err);

/* Both are collective, and for afterwards. The first fails if there is no travel time at all. */
status misfit_gather_times(misfit *f, error *err);
status misfit_write_times(const misfit *f, const char *directory, error *err);
