/* What is done to evenly sampled traces before they are compared. */
#pragma once

#include "base/error.h"

#include <complex.h>
#include <stdint.h>

/* Values at start, start + interval, and so on. */
typedef struct samples {
  double start, interval;
  int64_t count;
  double *values;
} samples;

/* Of the `total` times 0, interval, ..., those that `from` spans: the first, and how many. */
int64_t resample_span(const samples *from, double interval, int64_t total, int64_t *first);

/* Half the length of the sinc below, in samples of the coarser trace. */
enum { SINC_REACH = 20 };

/* Fills `to`, whose times `from` spans, by a windowed sinc that stops at the lower of the two Nyquist frequencies.
 * Samples that are at the same times already are copied. */
void resample(const samples *from, const samples *to);

/* In place: the derivative of what that sinc makes of the samples, and its integral from the first on. */
status differentiate(const samples *trace, error *err);
status integrate(const samples *trace, error *err);

/* In place: from the derivative of a function by that integral to its derivative by the trace. */
status integrate_transposed(const samples *trace, error *err);

/* Pole k, from 0, of an analogue Butterworth low-pass whose corner is at 1 rad/s. */
double complex butterworth_pole(int order, int k);

enum { BAND_PASS_MAX_ORDER = 8 };

/* A digital Butterworth filter, with corners in Hz below the Nyquist frequency. A `low` of 0 makes it a low-pass, and
 * a `high` of 0 no filter at all. */
typedef struct band_pass {
  double low, high;
  int order;
} band_pass;

/* Runs it forwards and then backwards, each time from rest. The second pass is the transpose of the first, so the
 * whole is its own transpose. */
void band_pass_apply(const band_pass *filter, const samples *trace);

/* 1 within the span and 0 outside it, but for half a cosine of length `taper` inside each end. */
double window_at(const double span[2], double taper, double time);
