/* Gives records another sampling rate, to the precision that 16-bit sound needs. It is Lanczos interpolation, widened
 * into a low-pass where the new rate is the lower. A record stays at its first and last values beyond its ends. */
#pragma once

#include "base/error.h"

typedef struct resampler {
  double stride;
  int64_t taps, phases;
  float *weights; /* [phase][tap]. A *phase* is a place between two samples; there is one more, at the second. */
} resampler;

typedef struct resampled {
  int64_t count;
  float *values;     /* Released with free(), after a failure too. */
  double unit, peak; /* What a value of 1 is in the record, and the largest size among the values. */
} resampled;

/* For a value every `stride` samples, of records with up to `longest`. Call resampler_free after a failure too. */
status resampler_create(double stride, int64_t longest, resampler *out, error *err);

/* The record has at least one sample. The first value is at the first sample, and none lies beyond the last. */
status resampler_apply(const resampler *r, const double *record, int64_t samples, resampled *out, error *err);

void resampler_free(resampler *r);
