#include "report/curves.h"

#include "base/alloc.h"
#include "base/fourier.h"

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
    const int64_t first = run * samples / runs;
    const int64_t end = (run + 1) * samples / runs;
    int64_t least = first;
    int64_t greatest = first;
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

/* Around the line `at`, from at / spread to at * spread. */
static double amplitude_near(const double complex *lines, int64_t last, double at, double spread) {
  const int64_t first = (int64_t)ceil(at / spread);
  const int64_t end = (int64_t)fmin(floor(at * spread), (double)last) + 1;
  if (end - first < 2) {
    const int64_t below = (int64_t)fmin(at, (double)last - 1);
    return cabs(lines[below]) + (at - (double)below) * (cabs(lines[below + 1]) - cabs(lines[below]));
  }
  double power = 0;
  for (int64_t k = first; k < end; k++) power += creal(lines[k]) * creal(lines[k]) + cimag(lines[k]) * cimag(lines[k]);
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
  fourier_tabulate(turns, n / 2);
  fourier_transform_real(lines, n / 2, turns);
  const double ratio = pow(band[1] / band[0], 1.0 / (count - 1));
  double at = band[0] * interval * (double)n;
  for (int k = 0; k < count; k++, at *= ratio) out[k] = amplitude_near(lines, n / 2, at, sqrt(ratio));
  free(lines);
  return OK;
}
