/* A polyphase filter: the weights are worked out once, for so many phases that the nearest will do. */
#include "seismograms/resampler.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdlib.h>

/* With PHASES to a lobe, the nearest errs by at most 1e-4 of a wave at the Nyquist frequency. */
enum { LOBES = 8, PHASES = 1 << 14 };

/* The taps are summed in this many parts, which the compiler makes one vector. */
enum { LANES = 4 };

/* Values under this share of the largest count as 0, since products with them can be subnormal, which is slow. */
static const double SILENCE = 1e-12;

static double sinc(double x) { return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x); }

static double lanczos(double x) { return fabs(x) < LOBES ? sinc(x) * sinc(x / LOBES) : 0; }

/* The taps that lie before the sample at which the phases start. */
static int64_t taps_before(const resampler *r) { return r->taps / 2 - 1; }

status resampler_create(double stride, int64_t longest, resampler *out, error *err) {
  const double width = fmax(1, fmin(stride, (double)longest));
  *out = (resampler){.stride = stride,
                     .taps = LANES * (int64_t)ceil(2 * LOBES * width / LANES),
                     .phases = (int64_t)ceil(PHASES / width)};
  out->weights = alloc_array((out->phases + 1) * out->taps, sizeof *out->weights);
  if (out->weights == NULL) return fail_memory(err);
  for (int64_t phase = 0; phase <= out->phases; phase++) {
    float *weights = out->weights + phase * out->taps;
    const double center = (double)taps_before(out) + (double)phase / (double)out->phases;
    double sum = 0;
    for (int64_t k = 0; k < out->taps; k++) {
      weights[k] = (float)lanczos(((double)k - center) / width);
      sum += weights[k];
    }
    for (int64_t k = 0; k < out->taps; k++) weights[k] = (float)(weights[k] / sum);
  }
  return OK;
}

static float weighted_sum(const float *weights, const float *values, int64_t taps) {
  float sums[LANES] = {0};
  for (int64_t k = 0; k < taps; k += LANES) {
    for (int lane = 0; lane < LANES; lane++) sums[lane] += weights[k + lane] * values[k + lane];
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* `padded` starts with the first tap of the first value. Returns the peak. */
static float interpolate(const resampler *r, const float *padded, float *values, int64_t count) {
  float peak = 0;
  for (int64_t i = 0; i < count; i++) {
    const double at = (double)i * r->stride;
    const int64_t sample = (int64_t)at;
    const double nearest_phase = (at - (double)sample) * (double)r->phases + 0.5;
    values[i] = weighted_sum(r->weights + (int64_t)nearest_phase * r->taps, padded + sample, r->taps);
    if (fabsf(values[i]) > peak) peak = fabsf(values[i]);
  }
  return peak;
}

status resampler_apply(const resampler *r, const double *record, int64_t samples, resampled *out, error *err) {
  *out = (resampled){.count = (int64_t)((double)(samples - 1) / r->stride) + 1};
  out->values = alloc_array(out->count, sizeof *out->values);
  float *padded = alloc_array(samples + r->taps, sizeof *padded);
  const status st = out->values != NULL && padded != NULL ? OK : fail_memory(err);
  if (st == OK) {
    out->unit = largest_size(record, samples);
    for (int64_t i = 0; i < samples + r->taps; i++) {
      const double value = record[clamp_int64(i - taps_before(r), 0, samples - 1)];
      if (fabs(value) > SILENCE * out->unit) padded[i] = (float)(value / out->unit);
    }
    out->peak = interpolate(r, padded, out->values, out->count);
  }
  free(padded);
  return st;
}

void resampler_free(resampler *r) {
  free(r->weights);
  *r = (resampler){0};
}
