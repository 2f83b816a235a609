/* A fibre for distributed acoustic sensing: a path through receivers. A *channel* is centred on one of them, and has
 * the mean, over its gauge, of the strain along the path. The path is straight from one receiver to the next, and the
 * strain on each piece is a cubic through the four nearest. */
#pragma once

#include "folder/gather.h"
#include "seismograms/traces.h"

typedef struct fibre {
  const char *name;
  double gauge_length;
  int64_t count;
  station_row *nodes;              /* In the order of the receivers. */
  double *distances;               /* Of each from the first, along the path. */
  int64_t first_channel, channels; /* The nodes whose gauges lie on the path. */
} fibre;

/* Whether a receiver's name is the fibre's, an underscore and a number. */
bool fibre_has(const char *name, const char *receiver);

/* Collective. Finds the nodes and channels of the fibre whose name and gauge length are set. Free it after a failure
 * too. */
status fibre_find(const model *m, fibre *f, error *err);

/* Works out the channels from `first` to before `end`, and hands each to `take`. It holds only the records of one
 * gauge at a time. */
typedef void channel_sink(void *context, int64_t channel, const double *strain);
status fibre_measure(const fibre *f, traces *records, int64_t samples, int64_t first, int64_t end, channel_sink *take,
                     void *context, error *err);

void fibre_free(fibre *f);
