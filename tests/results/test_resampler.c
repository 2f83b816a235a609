#include "../support/worst.h"

#include "base/numbers.h"
#include "seismograms/resampler.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { SAMPLES = 2001 };
static const double AMPLITUDE = 3e-50; /* No float holds it. */

/* The largest difference, away from the ends, between a resampled cosine and `gain` times the true one. */
static double error_of(double stride, double cycles_per_sample, double gain) {
  double record[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) record[i] = AMPLITUDE * cos(2 * M_PI * cycles_per_sample * i);
  error err;
  resampler r;
  resampled out;
  cr_assert_eq(resampler_create(stride, SAMPLES, &r, &err), OK);
  cr_assert_eq(resampler_apply(&r, record, SAMPLES, &out, &err), OK);
  cr_expect_eq(out.count, (int64_t)floor((SAMPLES - 1) / stride) + 1);
  double worst = 0;
  for (int64_t i = out.count / 4; i <= 3 * out.count / 4; i++) {
    const double exact = gain * cos(2 * M_PI * cycles_per_sample * (double)i * stride);
    worst = worse_of(worst, fabs(out.values[i] * out.unit / AMPLITUDE - exact));
  }
  free(out.values);
  resampler_free(&r);
  return worst;
}

Test(resampler, a_wave_that_both_rates_hold_is_kept) {
  static const double strides[] = {1 / 44.1, 0.5, 1, 2.7, 31.3};
  for (int i = 0; i < COUNT_OF(strides); i++)
    cr_expect_lt(error_of(strides[i], 0.07 / fmax(1, strides[i]), 1), 1e-3, "at a stride of %g", strides[i]);
}

Test(resampler, a_wave_that_would_alias_is_removed) {
  cr_expect_lt(error_of(2.7, 0.3, 0), 1e-3);
  cr_expect_lt(error_of(31.3, 0.03, 0), 1e-3);
}

Test(resampler, a_record_shorter_than_one_stride_gives_one_value) { cr_expect_lt(error_of(1e9, 0, 1), 1e-4); }
