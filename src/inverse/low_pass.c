#include "inverse/low_pass.h"

#include "base/alloc.h"
#include "base/fourier.h"

#include <math.h>
#include <stdlib.h>

static const double TAIL = 1e-6;   /* What is left of the slowest pole's term at a filter's reach. */
static const double MOST_GAIN = 2; /* By which replacing a filter may raise a frequency, and its noise. */
static const double MOST_PADDING = 1 << 24;

static double complex response(const low_pass *filter, double frequency) {
  if (filter->frequency == 0) return 1;
  const double ratio = frequency / filter->frequency;
  if (!filter->causal) return 1 / (1 + pow(ratio, 2 * filter->order));
  double complex product = 1;
  for (int k = 0; k < filter->order; k++) product *= 1 - I * ratio / butterworth_pole(filter->order, k);
  return 1 / product;
}

double low_pass_reach(const low_pass *filter) {
  if (filter->frequency <= 0) return 0;
  return log(TAIL) / (2 * M_PI * filter->frequency * creal(butterworth_pole(filter->order, 0)));
}

bool low_pass_can_replace(const low_pass *carried, const low_pass *wanted, double interval) {
  enum { STEPS_PER_OCTAVE = 8, OCTAVES = 30 };
  for (int step = 0; step < STEPS_PER_OCTAVE * OCTAVES; step++) {
    const double frequency = 0.5 / interval * exp2(-(double)step / STEPS_PER_OCTAVE);
    if (!(cabs(response(wanted, frequency)) < MOST_GAIN * cabs(response(carried, frequency)))) return false;
  }
  return true;
}

status low_pass_replace(const low_pass *carried, const low_pass *wanted, const samples *trace, error *err) {
  const double padding = fmin((low_pass_reach(carried) + low_pass_reach(wanted)) / trace->interval, MOST_PADDING);
  int64_t n = 2;
  while (n < trace->count + (int64_t)padding) n *= 2;
  double complex *lines = alloc_array(2 * n, sizeof *lines);
  if (lines == NULL) return fail_memory(err);
  double complex *turns = lines + n;
  fourier_tabulate(turns, n);
  for (int64_t i = 0; i < trace->count; i++) lines[i] = trace->values[i];
  fourier_transform(lines, n, turns);
  /* The inverse transform is the conjugate of that of the conjugate. */
  for (int64_t k = 0; k < n; k++) {
    const double frequency = (double)(k <= n / 2 ? k : k - n) / ((double)n * trace->interval);
    lines[k] = conj(lines[k] * response(wanted, frequency) / response(carried, frequency));
  }
  fourier_transform(lines, n, turns);
  for (int64_t i = 0; i < trace->count; i++) trace->values[i] = creal(lines[i]) / (double)n;
  free(lines);
  return OK;
}
