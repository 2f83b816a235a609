#include "inverse/processing.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* In samples. Times that were stored in single precision, or as a date, are off by less. */
static const double SAME_TIME = 1e-4;

static double position_in(const samples *s, double time) { return (time - s->start) / s->interval; }

int64_t resample_span(const samples *from, double interval, int64_t total, int64_t *first) {
  const double end = from->start + (double)(from->count - 1) * from->interval;
  const double low = fmax(0, ceil(from->start / interval - SAME_TIME));
  const double high = fmin((double)(total - 1), floor(end / interval + SAME_TIME));
  *first = low <= high ? (int64_t)low : 0;
  return low <= high ? (int64_t)(high - low) + 1 : 0;
}

/* Beyond an end the trace is turned about its last point, which keeps its value and its slope there. */
static double continued(const samples *s, int64_t i) {
  const int64_t end = clamp_int64(i, 0, s->count - 1);
  return i == end ? s->values[i] : 2 * s->values[end] - s->values[clamp_int64(2 * end - i, 0, s->count - 1)];
}

/* The transpose of that. */
static void add_continued(double *values, int64_t count, int64_t i, double term) {
  const int64_t end = clamp_int64(i, 0, count - 1);
  values[end] += i == end ? term : 2 * term;
  if (i != end) values[clamp_int64(2 * end - i, 0, count - 1)] -= term;
}

/* Nuttall's window, which ends at 0 with no slope, from the cosine of pi x / SINC_REACH. */
static double taper_of(double c) {
  return 0.355768 + 0.487396 * c + 0.144232 * (2 * c * c - 1) + 0.012604 * c * (4 * c * c - 3);
}

static double taper_at(double x) { return taper_of(cos(M_PI * x / SINC_REACH)); }

static double sinc_at(double x) { return x == 0 ? taper_at(x) : taper_at(x) * sin(M_PI * x) / (M_PI * x); }

/* The sine and the cosine are turned on from one sample to the next. Near 0 that is not accurate enough to divide. */
static double interpolate(const samples *from, double position, double stretch) {
  const int64_t first = (int64_t)ceil(position - SINC_REACH * stretch);
  const double start = M_PI * ((double)first - position) / stretch;
  const double complex wave_turn = cexp(I * M_PI / stretch), taper_turn = cexp(I * M_PI / (stretch * SINC_REACH));
  double complex wave = cexp(I * start), taper = cexp(I * start / SINC_REACH);
  double sum = 0, weights = 0;
  for (int64_t i = first; (double)i <= position + SINC_REACH * stretch; i++, wave *= wave_turn, taper *= taper_turn) {
    const double x = ((double)i - position) / stretch;
    const double weight = fabs(x) < 0.1 ? sinc_at(x) : taper_of(creal(taper)) * cimag(wave) / (M_PI * x);
    sum += weight * continued(from, i);
    weights += weight;
  }
  return sum / weights;
}

void resample(const samples *from, const samples *to) {
  const double first = position_in(from, to->start);
  const double ratio = to->interval / from->interval;
  const double whole = round(first);
  const double steps = (double)(to->count - 1);
  const double last = first + steps * ratio;
  const bool aligned = fabs(first - whole) <= SAME_TIME && fabs(last - whole - steps) <= SAME_TIME;
  const double stretch = clamp_real(ratio, 1, (double)from->count);
  for (int64_t i = 0; i < to->count; i++) {
    const double position = clamp_real(first + (double)i * ratio, 0, (double)(from->count - 1));
    to->values[i] = aligned ? continued(from, (int64_t)whole + i) : interpolate(from, position, stretch);
  }
}

enum { TAPS = 2 * SINC_REACH + 1 };

/* Replaces each sample by a weighted sum of those from SINC_REACH before it to as many after it. */
static status convolve(const samples *trace, const double weights[TAPS], bool transposed, error *err) {
  double *sums = alloc_array(trace->count, sizeof *sums);
  if (sums == NULL) return fail_memory(err);
  for (int64_t i = 0; i < trace->count; i++) {
    for (int k = 0; k < TAPS; k++) {
      if (transposed) {
        add_continued(sums, trace->count, i + k - SINC_REACH, weights[k] * trace->values[i]);
      } else {
        sums[i] += weights[k] * continued(trace, i + k - SINC_REACH);
      }
    }
  }
  memcpy(trace->values, sums, (size_t)trace->count * sizeof *sums);
  free(sums);
  return OK;
}

status differentiate(const samples *trace, error *err) {
  double weights[TAPS] = {0};
  for (int k = 1; k < SINC_REACH; k++) {
    weights[SINC_REACH + k] = (k % 2 == 1 ? 1 : -1) * taper_at(k) / (k * trace->interval);
    weights[SINC_REACH - k] = -weights[SINC_REACH + k];
  }
  return convolve(trace, weights, false, err);
}

/* They give the integral over the step before a sample, by Simpson's rule, and come as zeros. */
static void find_step_weights(double interval, double weights[TAPS]) {
  enum { PANELS = 16 };
  double total = 0;
  for (int k = 0; k + 1 < TAPS; k++) {
    for (int panel = 0; panel < PANELS; panel++) {
      const double x = k - SINC_REACH + (double)panel / PANELS;
      weights[k] += sinc_at(x) + 4 * sinc_at(x + 0.5 / PANELS) + sinc_at(x + 1.0 / PANELS);
    }
    total += weights[k];
  }
  for (int k = 0; k < TAPS; k++) weights[k] *= interval / total;
}

status integrate_transposed(const samples *trace, error *err) {
  double weights[TAPS] = {0};
  find_step_weights(trace->interval, weights);
  for (int64_t i = trace->count - 2; i > 0; i--) trace->values[i] += trace->values[i + 1];
  trace->values[0] = 0;
  return convolve(trace, weights, true, err);
}

status integrate(const samples *trace, error *err) {
  double weights[TAPS] = {0};
  find_step_weights(trace->interval, weights);
  const status st = convolve(trace, weights, false, err);
  trace->values[0] = 0;
  for (int64_t i = 1; i < trace->count; i++) trace->values[i] += trace->values[i - 1];
  return st;
}

double complex butterworth_pole(int order, int k) { return cexp(I * M_PI * (2 * k + 1 + order) / (2 * order)); }

/* gain (1 + zero / z) / (1 - pole / z). Sections of first order stay accurate however low a corner is. */
typedef struct section {
  double complex gain, pole;
  double zero;
} section;

/* The bilinear transform of factor / (s - pole), or with a `zero` of -1 of factor s / (s - pole). */
static section section_of(double factor, double complex pole, double zero) {
  return (section){factor / (1 - pole), (1 + pole) / (1 - pole), zero};
}

static int design(const band_pass *filter, double interval, section *out) {
  const double low = tan(M_PI * filter->low * interval);
  const double high = tan(M_PI * filter->high * interval);
  int count = 0;
  for (int k = 0; k < filter->order; k++) {
    const double complex unit = butterworth_pole(filter->order, k);
    const double complex middle = unit * (high - low) / 2, offset = csqrt(middle * middle - low * high);
    out[count++] = section_of(high - low, low > 0 ? middle + offset : unit * high, 1);
    if (low > 0) out[count++] = section_of(1, middle - offset, -1);
  }
  return count;
}

static void run_sections(const section *sections, int count, const samples *trace, bool backwards) {
  double complex state[2 * BAND_PASS_MAX_ORDER] = {0};
  for (int64_t n = 0; n < trace->count; n++) {
    double *value = &trace->values[backwards ? trace->count - 1 - n : n];
    double complex x = *value;
    for (int k = 0; k < count; k++) {
      const double complex in = sections[k].gain * x;
      x = in + state[k];
      state[k] = sections[k].zero * in + sections[k].pole * x;
    }
    *value = creal(x);
  }
}

void band_pass_apply(const band_pass *filter, const samples *trace) {
  if (filter->high == 0) return;
  section sections[2 * BAND_PASS_MAX_ORDER];
  const int count = design(filter, trace->interval, sections);
  run_sections(sections, count, trace, false);
  run_sections(sections, count, trace, true);
}

double window_at(const double span[2], double taper, double time) {
  const double depth = fmin(time - span[0], span[1] - time);
  const double rounding = 1e-12 * span[1];
  if (depth >= taper - rounding) return 1;
  return depth > 0 ? (1 - cos(M_PI * depth / taper)) / 2 : 0;
}
