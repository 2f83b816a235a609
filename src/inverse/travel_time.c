/* Between samples the correlation C(lag) is its Fourier series, so its peak moves smoothly with the traces. There
 * C' = 0, and so a change of the synthetic moves the peak by minus the change of C' over C''. That holds however
 * unlike the traces are. Lags are in samples, and the traces are scaled to a norm of 1. */
#include "inverse/travel_time.h"

#include "base/alloc.h"
#include "base/fourier.h"
#include "base/numbers.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The highest peak is looked for at so many lags in each sample, and then found by Newton's method. */
enum { LAGS_PER_SAMPLE = 4, MOST_ITERATIONS = 30 };
static const double LAST_STEP = 1e-9;

/* Each has n lines. Those from n / 2 on mirror the others, and are not read. */
typedef struct spectra {
  int64_t n;
  double complex *turns, *observed, *cross, *work;
} spectra;

static double frequency_of(const spectra *s, int64_t line) { return 2 * M_PI * (double)line / (double)s->n; }

static double norm_of(const double *values, int64_t count) {
  double sum = 0;
  for (int64_t i = 0; i < count; i++) sum += values[i] * values[i];
  return sqrt(sum);
}

static void transform(const spectra *s, const double *values, int64_t count, double norm, double complex *lines) {
  for (int64_t i = 0; i < count; i++) lines[i] = values[i] / norm;
  fourier_transform(lines, s->n, s->turns);
}

static double highest_lag(const spectra *s) {
  double highest = -INFINITY, lag = 0;
  for (int part = 0; part < LAGS_PER_SAMPLE; part++) {
    const double shift = (double)part / LAGS_PER_SAMPLE;
    for (int64_t k = 0; k < s->n; k++)
      s->work[k] = k < s->n / 2 ? conj(s->cross[k] * cexp(I * frequency_of(s, k) * shift)) : 0;
    fourier_transform(s->work, s->n, s->turns);
    for (int64_t i = 0; i < s->n; i++) {
      if (creal(s->work[i]) <= highest) continue;
      highest = creal(s->work[i]);
      lag = (double)(i < s->n / 2 ? i : i - s->n) + shift;
    }
  }
  return lag;
}

typedef struct correlation {
  double lag, value, slope, curvature;
} correlation;

static correlation correlate_at(const spectra *s, double lag) {
  correlation c = {.lag = lag, .value = creal(s->cross[0]) / (double)s->n};
  for (int64_t k = 1; k < s->n / 2; k++) {
    const double omega = frequency_of(s, k);
    const double complex line = 2 * s->cross[k] * cexp(I * omega * lag) / (double)s->n;
    c.value += creal(line);
    c.slope -= omega * cimag(line);
    c.curvature -= omega * omega * creal(line);
  }
  return c;
}

static bool find_peak(const spectra *s, correlation *c) {
  *c = correlate_at(s, highest_lag(s));
  for (int i = 0; i < MOST_ITERATIONS && c->curvature < 0; i++) {
    const double step = clamp_real(-c->slope / c->curvature, -1.0 / LAGS_PER_SAMPLE, 1.0 / LAGS_PER_SAMPLE);
    *c = correlate_at(s, c->lag + step);
    if (fabs(step) < LAST_STEP) return c->curvature < 0;
  }
  return false;
}

/* Leaves in `work` the derivative of C' by the synthetic's samples. */
static void differentiate_slope(const spectra *s, double lag) {
  for (int64_t k = 0; k < s->n; k++) {
    const double omega = frequency_of(s, k);
    s->work[k] = k < s->n / 2 ? 2 * I * omega * conj(s->observed[k]) * cexp(I * omega * lag) / (double)s->n : 0;
  }
  fourier_transform(s->work, s->n, s->turns);
}

status travel_time_measure(const samples *synthetic, const double *observed, travel_time *out, double *slope,
                           error *err) {
  const int64_t count = synthetic->count;
  const double norms[2] = {norm_of(synthetic->values, count), norm_of(observed, count)};
  *out = (travel_time){NAN, NAN};
  memset(slope, 0, (size_t)count * sizeof *slope);
  if (count < 2 || !isnormal(norms[0]) || !isnormal(norms[1])) return OK;
  int64_t n = 4;
  while (n < 2 * count) n *= 2;
  double complex *room = alloc_array(4 * n, sizeof *room);
  if (room == NULL) return fail_memory(err);
  const spectra s = {n, room, room + n, room + 2 * n, room + 3 * n};
  fourier_tabulate(s.turns, n);
  transform(&s, synthetic->values, count, norms[0], s.cross);
  transform(&s, observed, count, norms[1], s.observed);
  for (int64_t k = 0; k < n / 2; k++) s.cross[k] *= conj(s.observed[k]);
  correlation peak;
  if (find_peak(&s, &peak)) {
    *out = (travel_time){peak.lag * synthetic->interval, peak.value};
    differentiate_slope(&s, peak.lag);
    for (int64_t i = 0; i < count; i++)
      slope[i] = -synthetic->interval * creal(s.work[i]) / (peak.curvature * norms[0]);
  }
  free(room);
  return OK;
}
