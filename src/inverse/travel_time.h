/* The delay of one trace against another, by cross-correlation (Luo and Schuster, Geophysics 56, 1991). */
#pragma once

#include "inverse/processing.h"

/* Both are NAN if the correlation has no peak, as when a trace is silent. */
typedef struct travel_time {
  double delay;       /* In s. It is positive if the synthetic is late. */
  double correlation; /* At that delay. It is 1 if the traces differ by no more than a delay and a factor. */
} travel_time;

/* The traces have the same times, and are 0 beyond them. `slope` gets the derivative of the delay by each sample of the
 * synthetic, or zeros. */
status travel_time_measure(const samples *synthetic, const double *observed, travel_time *out, double *slope,
                           error *err);
