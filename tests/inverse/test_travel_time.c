#include "inverse/travel_time.h"

#include <criterion/criterion.h>
#include <math.h>

enum { COUNT = 150 };
static const double INTERVAL = 0.1;

/* Its carrier has 3.7 samples in a period, so the highest sample of a correlation may be on the wrong cycle. */
static void packet(double center, double height, double values[COUNT]) {
  for (int i = 0; i < COUNT; i++) {
    const double t = i * INTERVAL - center;
    values[i] = height * exp(-t * t / 0.8) * cos(17 * t);
  }
}

static travel_time measured(double *synthetic, const double *observed, double *slope) {
  travel_time out;
  error err;
  cr_assert_eq(travel_time_measure(&(samples){0, INTERVAL, COUNT, synthetic}, observed, &out, slope, &err), OK);
  return out;
}

Test(travel_time, finds_a_delay_between_samples_whatever_the_amplitudes) {
  double synthetic[COUNT], observed[COUNT], slope[COUNT];
  packet(7.5, 1e-9, observed);
  for (int i = -10; i <= 10; i++) {
    packet(7.5 + 0.2137 * i, 3, synthetic);
    const travel_time found = measured(synthetic, observed, slope);
    cr_expect_float_eq(found.delay, 0.2137 * i, 1e-9);
    cr_expect_float_eq(found.correlation, 1, 1e-9);
  }
}

Test(travel_time, has_its_derivative_for_unlike_traces) {
  double synthetic[COUNT], observed[COUNT], slope[COUNT], unused[COUNT];
  packet(7, 1, observed);
  packet(7.83, 2, synthetic);
  for (int i = 0; i < COUNT; i++) synthetic[i] += 0.5 * sin(i * i);
  cr_expect_lt(measured(synthetic, observed, slope).correlation, 0.8);
  for (int i = 0; i < COUNT; i += 7) {
    const double step = 1e-4;
    synthetic[i] += step;
    const double above = measured(synthetic, observed, unused).delay;
    synthetic[i] -= 2 * step;
    cr_expect_float_eq((above - measured(synthetic, observed, unused).delay) / (2 * step), slope[i], 1e-9);
    synthetic[i] += step;
  }
}

Test(travel_time, is_not_known_of_a_silent_trace) {
  double silent[COUNT] = {0}, loud[COUNT], slope[COUNT] = {1};
  packet(7, 1, loud);
  cr_expect(isnan(measured(silent, loud, slope).delay) && isnan(measured(loud, silent, slope).delay));
  cr_expect_eq(slope[0], 0);
}
