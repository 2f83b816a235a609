#include "report/curves.h"

#include "base/alloc.h"

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A record is padded to twice its length, and a short one further, so that its spectrum is a smooth curve. */
enum { SHORTEST_TRANSFORM = 2048 };

static double value_between(const double *record, double at) {
  const int64_t below = (int64_t)at;
  return record[below] + (at - (double)below) * (record[below + 1] - record[below]);
}

/* Whether the record only rises, or only falls, from the sample before a run to the one after it. */
static bool passes_through(const double *record, int64_t first, int64_t end) {
  bool rises = true, falls = true;
  for (int64_t i = first; i <= end; i++) {
    rises &= record[i] > record[i - 1];
    falls &= record[i] < record[i - 1];
  }
  return rises || falls;
}

int64_t curve_thin(const double *record, int64_t samples, int64_t most, double *out) {
  if (samples <= most) {
    memcpy(out, record, (size_t)samples * sizeof *out);
    return samples;
  }
  const int64_t runs = most / 2;
  const double spacing = (double)(samples - 1) / (double)(2 * runs - 1);
  for (int64_t run = 0; run < runs; run++) {
    const int64_t first = run * samples / runs, end = (run + 1) * samples / runs;
    int64_t least = first, greatest = first;
    for (int64_t i = first; i < end; i++) {
      if (record[i] < record[least]) least = i;
      if (record[i] > record[greatest]) greatest = i;
    }
    out[2 * run] = record[least < greatest ? least : greatest];
    out[2 * run + 1] = record[least < greatest ? greatest : least];
    if (first == 0 || end == samples || !passes_through(record, first, end)) continue;
    for (int64_t k = 2 * run; k < 2 * run + 2; k++) out[k] = value_between(record, (double)k * spacing);
  }
  return 2 * runs;
}

/* C's own product checks for infinities, and is slow. */
static double complex times(double complex a, double complex b) {
  return CMPLX(creal(a) * creal(b) - cimag(a) * cimag(b), creal(a) * cimag(b) + cimag(a) * creal(b));
}

/* turns[k] = exp(-i pi k / n), for k below n, which is a power of two. */
static void tabulate_turns(double complex *turns, int64_t n) {
  turns[0] = 1;
  for (int64_t known = 1; known < n; known *= 2) {
    const double complex step = cexp(-I * M_PI * (double)known / (double)n);
    for (int64_t k = 0; k < known; k++) turns[known + k] = times(step, turns[k]);
  }
}

/* The fast Fourier transform, in place. */
static void transform(double complex *x, int64_t n, const double complex *turns) {
  /* `reversed` is i with its bits in the opposite order. */
  for (int64_t i = 1, reversed = 0; i < n; i++) {
    for (int64_t bit = n / 2; ((reversed ^= bit) & bit) == 0;) bit /= 2;
    if (i > reversed) continue;
    const double complex kept = x[i];
    x[i] = x[reversed];
    x[reversed] = kept;
  }
  for (int64_t half = 1; half < n; half *= 2) {
    const int64_t stride = n / half;
    for (double complex *pair = x; pair < x + n; pair += 2 * half) {
      for (int64_t k = 0; k < half; k++) {
        const double complex odd = times(turns[k * stride], pair[k + half]);
        pair[k + half] = pair[k] - odd;
        pair[k] += odd;
      }
    }
  }
}

/* Of 2 n real values, held in pairs as n complex ones, this leaves the lines 0 to n. `x` has room for them. */
static void transform_real(double complex *x, int64_t n, const double complex *turns) {
  transform(x, n, turns);
  x[n] = x[0];
  for (int64_t k = 0; k <= n / 2; k++) {
    const double complex even = 0.5 * (x[k] + conj(x[n - k]));
    const double complex odd = times(turns[k], times(CMPLX(0, -0.5), x[k] - conj(x[n - k])));
    x[k] = even + odd;
    x[n - k] = conj(even - odd);
  }
}

/* Around the line `at`, from at / spread to at * spread. */
static double amplitude_near(const double complex *lines, int64_t last, double at, double spread) {
  const int64_t first = (int64_t)ceil(at / spread), end = (int64_t)fmin(floor(at * spread), (double)last) + 1;
  if (end - first < 2) {
    const int64_t below = (int64_t)fmin(at, (double)last - 1);
    return cabs(lines[below]) + (at - (double)below) * (cabs(lines[below + 1]) - cabs(lines[below]));
  }
  double power = 0;
  for (int64_t k = first; k < end; k++) power += creal(times(lines[k], conj(lines[k])));
  return sqrt(power / (double)(end - first));
}

status curve_spectrum(const double *record, int64_t samples, double interval, const double band[2], int count,
                      double *out, error *err) {
  int64_t n = SHORTEST_TRANSFORM;
  while (n < 2 * samples) n *= 2;
  double complex *lines = alloc_array(n + 1, sizeof *lines);
  if (lines == NULL) return fail_memory(err);
  double complex *turns = lines + n / 2 + 1;
  double *padded = (double *)lines;
  for (int64_t i = 0; i < samples; i++) {
    const double left = 10 * (double)(samples - i) / (double)samples;
    padded[i] = interval * record[i] * (left < 1 ? 0.5 - 0.5 * cos(M_PI * left) : 1);
  }
  tabulate_turns(turns, n / 2);
  transform_real(lines, n / 2, turns);
  const double ratio = pow(band[1] / band[0], 1.0 / (count - 1));
  double at = band[0] * interval * (double)n;
  for (int k = 0; k < count; k++, at *= ratio) out[k] = amplitude_near(lines, n / 2, at, sqrt(ratio));
  free(lines);
  return OK;
}
