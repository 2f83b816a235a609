/* examples/gradient.tg against derivatives by a complex step. */
#include "arguments.h"

#include <complex.h>
#include <criterion/criterion.h>

enum { N = 3, ELEMENTS = 19, STEPS = 4 };

extern const tg_program EXAMPLE_gradient;

static const double step = 0.25, tiny = 1e-30;

static double complex at_the_end(double complex x, double complex rate) {
  for (int n = 0; n < STEPS; n++) x -= step * rate * csin(x);
  return x;
}

Test(gradient, of_a_weighted_sum_after_several_steps) {
  static double x[ELEMENTS][N], rate[ELEMENTS], weight[ELEMENTS][N], tapes[STEPS][ELEMENTS][N];
  static double by_x[ELEMENTS][N], by_rate[ELEMENTS];
  fill_at_random(*x, sizeof x);
  fill_at_random(rate, sizeof rate);
  fill_at_random(*weight, sizeof weight);
  argument_set all = {.program = &EXAMPLE_gradient, .elements = ELEMENTS};
  give_values(&all, "x", ELEMENTS, *x);
  give_values(&all, "rate", ELEMENTS, rate);
  give_values(&all, "step", 1, &step);
  give_values(&all, "before", ELEMENTS, NULL);
  give_values(&all, "x_bar", ELEMENTS, *weight);
  give_values(&all, "rate_bar", ELEMENTS, NULL);
  for (int n = 0; n < STEPS; n++) {
    run_kernel(&all, "advance");
    take_values(&all, "before", ELEMENTS, *tapes[n]);
  }
  for (int n = STEPS - 1; n >= 0; n--) {
    give_values(&all, "before", ELEMENTS, *tapes[n]);
    run_kernel(&all, "retreat");
  }
  take_values(&all, "x_bar", ELEMENTS, *by_x);
  take_values(&all, "rate_bar", ELEMENTS, by_rate);
  for (int e = 0; e < ELEMENTS; e++) {
    double sum = 0;
    for (int i = 0; i < N; i++) {
      const double slope = cimag(at_the_end(x[e][i] + tiny * I, rate[e])) / tiny;
      cr_assert_float_eq(by_x[e][i], weight[e][i] * slope, tolerance_of(all.program));
      sum += weight[e][i] * cimag(at_the_end(x[e][i], rate[e] + tiny * I)) / tiny;
    }
    cr_assert_float_eq(by_rate[e], sum, tolerance_of(all.program));
  }
  free_arguments(&all);
}
