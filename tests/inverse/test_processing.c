#include "../support/worst.h"

#include "inverse/processing.h"

#include <criterion/criterion.h>
#include <math.h>

enum { LONG = 4001 };

static samples sine(double *values, double start, double interval, int64_t count, double frequency) {
  for (int64_t i = 0; i < count; i++) values[i] = sin(2 * M_PI * frequency * (start + (double)i * interval) + 1);
  return (samples){start, interval, count, values};
}

/* Butterworth's gain is 1 / sqrt(2) at a corner, and the filter runs twice. */
Test(band_pass, halves_its_corners_keeps_its_middle_and_shifts_nothing) {
  static double values[LONG];
  const double frequencies[] = {1, 4, 2, 0.1, 30}, gains[] = {0.5, 0.5, 1, 0, 0};
  for (int k = 0; k < 5; k++) {
    const samples trace = sine(values, 0, 0.01, LONG, frequencies[k]);
    const double before = values[LONG / 2];
    band_pass_apply(&(band_pass){1, 4, 4}, &trace);
    cr_expect_float_eq(values[LONG / 2], gains[k] * before, 1e-6, "at %g Hz", frequencies[k]);
  }
}

Test(band_pass, is_its_own_transpose) {
  enum { COUNT = 30 };
  for (int order = 1; order <= BAND_PASS_MAX_ORDER; order++) {
    double matrix[COUNT][COUNT] = {{0}};
    for (int i = 0; i < COUNT; i++) {
      matrix[i][i] = 1;
      band_pass_apply(&(band_pass){order % 2 * 3, 20, order}, &(samples){0, 0.01, COUNT, matrix[i]});
      for (int j = 0; j < i; j++) cr_expect_float_eq(matrix[i][j], matrix[j][i], 1e-14);
    }
    cr_expect_gt(fabs(matrix[0][1]), 0.01);
  }
}

static double error_of_resampling(double interval, double frequency, double gain) {
  static double given[LONG], found[LONG], exact[LONG];
  const samples from = sine(given, -0.0137, interval, (int64_t)(6 / interval), frequency);
  const samples to = {2, 0.01, 200, found};
  sine(exact, to.start, to.interval, to.count, frequency);
  resample(&from, &to);
  double most = 0;
  for (int i = 0; i < to.count; i++) most = worse_of(most, fabs(found[i] - gain * exact[i]));
  return most;
}

Test(resample, keeps_what_both_rates_hold_and_folds_nothing_back) {
  cr_expect_lt(error_of_resampling(0.025, 15, 1), 1e-5);
  cr_expect_lt(error_of_resampling(0.01, 38, 1), 1e-5);
  cr_expect_lt(error_of_resampling(0.003, 38, 1), 1e-5);
  cr_expect_lt(error_of_resampling(0.003, 65, 0), 1e-5);
}

Test(resample, spans_only_the_times_that_the_data_do) {
  int64_t first = 0;
  cr_expect_eq(resample_span(&(samples){.start = 0.25, .interval = 0.05, .count = 12}, 0.1, 100, &first), 6);
  cr_expect_eq(first, 3);
  cr_expect_eq(resample_span(&(samples){.start = -5, .interval = 1, .count = 100}, 0.1, 11, &first), 11);
  cr_expect_eq(resample_span(&(samples){.start = 1e300, .interval = 1, .count = 9}, 0.1, 11, &first), 0);
}

Test(integrate, has_its_transpose) {
  enum { MOST = 50 };
  for (int count = 2; count <= MOST; count += 12) {
    double forth[MOST][MOST] = {{0}}, back[MOST][MOST] = {{0}};
    error err;
    for (int i = 0; i < count; i++) {
      forth[i][i] = back[i][i] = 1;
      cr_assert_eq(integrate(&(samples){0, 0.5, count, forth[i]}, &err), OK);
      cr_assert_eq(integrate_transposed(&(samples){0, 0.5, count, back[i]}, &err), OK);
    }
    for (int i = 0; i < count * count; i++)
      cr_assert_float_eq(forth[i / count][i % count], back[i % count][i / count], 1e-14);
    cr_expect_gt(forth[0][count - 1], 0.1);
  }
}
