/* Each function against its textbook rate, integrated numerically; and the filter against Butterworth's gain. */
#include "../support/worst.h"
#include "loaded.h"

#include <complex.h>
#include <stdlib.h>

static const time_function SHAPES[] = {{.kind = TIME_GAUSSIAN, .center = 0.7, .sigma = 0.2},
                                       {.kind = TIME_RICKER, .center = 0.7, .sigma = 0.2},
                                       {.kind = TIME_BRUNE, .center = 0.7, .sigma = 0.05},
                                       {.kind = TIME_TRIANGLE, .center = 0.7, .sigma = 0.2},
                                       {.kind = TIME_YOFFE, .center = 0.7, .sigma = 0.2, .rise = 0.9}};

static double triangle(double t, double half) { return fmax(0, 1 - fabs(t) / half) / half; }

/* With tau = rise sin^2 a, Yoffe's function times d tau is 4 / pi cos^2 a da. */
static double smoothed_yoffe(double t, double rise, double half) {
  enum { STEPS = 400 };
  double sum = 0;
  for (int i = 0; i < STEPS; i++) {
    const double a = M_PI / 2 * (i + 0.5) / STEPS;
    sum += 2 * cos(a) * cos(a) / STEPS * triangle(t - rise * sin(a) * sin(a) - half, half);
  }
  return sum;
}

static double rate_of(const time_function *f, double time) {
  const double t = time - f->center, s = t / f->sigma;
  if (f->kind == TIME_GAUSSIAN) return exp(-s * s / 2) / (f->sigma * sqrt(2 * M_PI));
  if (f->kind == TIME_RICKER) return (1 - s * s) * exp(-s * s / 2);
  if (f->kind == TIME_BRUNE) return s > 0 ? s * exp(-s) / f->sigma : 0;
  return f->kind == TIME_TRIANGLE ? triangle(t, f->sigma) : smoothed_yoffe(t, f->rise, f->sigma);
}

Test(time_functions, integrals_and_spectra_are_those_of_the_rates) {
  enum { STEPS = 4000 };
  const double step = 1e-3, frequency = 1.3;
  for (const time_function *f = SHAPES; f < SHAPES + COUNT_OF(SHAPES); f++) {
    double sum = 0, worst = 0;
    double complex spectrum = 0;
    for (int i = 0; i < STEPS; i++) {
      const double middle = -1 + (i + 0.5) * step, part = step * rate_of(f, middle);
      sum += part;
      spectrum += part * cexp(-2 * M_PI * I * frequency * middle);
      worst = worse_of(worst, fabs(sum - time_function_released(f, middle + step / 2)));
    }
    cr_expect_lt(worst, 3e-5, "kind %d: %g", f->kind, worst);
    cr_expect_lt(cabs(spectrum - time_function_spectrum(f, frequency)), 3e-5, "kind %d", f->kind);
    cr_expect_eq(time_function_released(f, time_function_start(f)), 0);
    cr_expect_eq(time_function_released(f, time_function_end(f)), f->kind != TIME_RICKER);
    expect_near(time_function_released(f, time_function_start(f) + 1e-9), 0, 1e-14);
    expect_near(time_function_released(f, time_function_end(f) - 1e-9), f->kind != TIME_RICKER, 1e-13);
  }
}

Test(time_functions, samples_of_a_triangle_are_that_triangle) {
  time_table *tables[] = {time_table_of_samples((double[]){0, 1, 2, 1, 0}, NULL, 5, 0.1, 2.5),
                          time_table_of_samples((double[]){0, 5, 3.75, 0}, (double[]){1, 1.2, 1.25, 1.4}, 4, 0, 1)};
  for (int k = 0; k < 2; k++) {
    const time_function f = {.kind = TIME_TABLE, .center = 0.5 - k, .table = tables[k]};
    for (int i = 0; i < 100; i++) {
      expect_near(time_function_released(&f, i * 0.0123), time_function_released(&SHAPES[3], i * 0.0123), 1e-14);
      cr_expect_lt(cabs(time_function_spectrum(&f, i * i * 0.01) - time_function_spectrum(&SHAPES[3], i * i * 0.01)),
                   1e-9);
    }
    free(tables[k]);
  }
}

static time_table *filtered(const time_function *f, low_pass filter) {
  time_table *table = NULL;
  error err;
  cr_assert_eq(time_table_of_filtered(f, &filter, &table, &err), OK);
  return table;
}

/* The last input is a thousand times shorter than the filter, and must keep its area and its time. */
Test(time_functions, a_low_pass_has_the_gain_of_butterworths_and_both_ways_no_phase) {
  time_table *samples = time_table_of_samples((double[]){0, 3, 1, 0.5, 0}, NULL, 5, 0.05, 1);
  const time_function inputs[] = {SHAPES[0],
                                  SHAPES[2],
                                  SHAPES[4],
                                  {.kind = TIME_TABLE, .center = 1, .table = samples},
                                  {.kind = TIME_BRUNE, .center = 0.3, .sigma = 1e-4}};
  for (int n = 0; n < COUNT_OF(inputs) * 2 * (LOW_PASS_MAX_ORDER - 1); n++) {
    const time_function *input = &inputs[n % COUNT_OF(inputs)];
    const low_pass filter = {2, 2 + n / COUNT_OF(inputs) / 2, n / COUNT_OF(inputs) % 2};
    time_table *table = filtered(input, filter);
    const time_function f = {.kind = TIME_TABLE, .center = input->center, .table = table};
    cr_expect_eq(time_function_released(&f, 1e9), time_function_released(input, 1e9));
    for (int i = 0; i < 12; i++) {
      const double frequency = 0.5 * i, power = 1 / (1 + pow(frequency / 2, 2 * filter.order));
      const double complex before = time_function_spectrum(input, frequency),
                           after = time_function_spectrum(&f, frequency);
      const double off = filter.causal ? fabs(cabs(after) - sqrt(power) * cabs(before)) : cabs(after - power * before);
      cr_expect_lt(off, 3e-4, "case %d at %g Hz: %g", n, frequency, off);
    }
    free(table);
  }
  free(samples);
}

Test(time_functions, a_causal_filter_of_order_two_is_a_damped_oscillator) {
  const time_function step = {.kind = TIME_TRIANGLE, .sigma = 1e-7};
  time_table *table = filtered(&step, (low_pass){3, 2, true});
  const time_function f = {.kind = TIME_TABLE, .center = 1, .table = table};
  cr_expect_eq(time_function_released(&f, 0.9999), 0);
  for (int i = 1; i < 100; i++) {
    const double t = i * 0.0171, a = 2 * M_PI * 3 * t / M_SQRT2;
    expect_near(time_function_released(&f, 1 + t), 1 - exp(-a) * (cos(a) + sin(a)), 1e-5);
  }
  free(table);
}

static double amplitude_of(const void *f, double frequency) { return cabs(time_function_spectrum(f, frequency)); }

static double top_frequency(const time_function *f, double level) {
  return spectrum_top_frequency(amplitude_of, f, time_function_end(f) - time_function_start(f), level);
}

Test(time_functions, spans_and_top_frequencies) {
  double span[2];
  time_function_span(&SHAPES[0], 0.00135, span); /* Three standard deviations. */
  cr_expect(span[0] <= 0.1 && span[0] > 0.09 && span[1] >= 1.3 && span[1] < 1.31, "%g to %g", span[0], span[1]);
  time_function_span(&SHAPES[1], 3 * exp(-4), span);
  cr_expect(span[0] <= 0.101 && span[0] > 0.09 && span[1] >= 1.299 && span[1] < 1.31, "%g to %g", span[0], span[1]);
  expect_near(top_frequency(&SHAPES[0], exp(-2)), 2 / (2 * M_PI * 0.2), 0.003);
  expect_near(top_frequency(&SHAPES[2], 0.1), 3 / (2 * M_PI * 0.05), 0.02);
}

Test(time_functions, rates_are_those_of_the_textbooks_and_of_the_samples) {
  for (const time_function *f = SHAPES; f < SHAPES + COUNT_OF(SHAPES); f++) {
    for (int i = 0; i < 60; i++)
      cr_expect_float_eq(time_function_rate(f, 0.037 * i), rate_of(f, 0.037 * i), 1e-4, "kind %d", f->kind);
  }
  time_table *table = time_table_of_samples((const double[]){1, 3, -2}, NULL, 3, 0.5, 1);
  const time_function sampled = {.kind = TIME_TABLE, .center = 2, .table = table};
  cr_expect_float_eq(time_function_rate(&sampled, 2.1), 1.4, 1e-12);
  cr_expect_float_eq(time_function_rate(&sampled, 2.9), -1, 1e-12);
  cr_expect_eq(time_function_rate(&sampled, 3.1), 0);
  free(table);
}
