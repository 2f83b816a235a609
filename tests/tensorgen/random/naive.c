#include "naive.h"

#include <math.h>
#include <stdbool.h>

number *in_pool(number *pool, int size, int32_t record, int offset) {
  static number nothing;
  nothing = exact(0);
  return record < 0 ? &nothing : &pool[record * size + offset];
}

number exact(double value) { return (number){.value = value, .scale = fabs(value)}; }
number lowest(void) { return (number){.value = -INFINITY}; }
number highest(void) { return (number){.value = INFINITY}; }

number plus(number a, number b) {
  return (number){a.value + b.value, a.scale + b.scale, a.slope + b.slope, a.slope_scale + b.slope_scale};
}

number minus(number a, number b) { return plus(a, times(exact(-1), b)); }

number times(number a, number b) {
  return (number){a.value * b.value, a.scale * b.scale, a.slope * b.value + a.value * b.slope,
                  a.slope_scale * b.scale + a.scale * b.slope_scale};
}

static number either(bool first, number a, number b) {
  return (number){first ? a.value : b.value, fmax(a.scale, b.scale), first ? a.slope : b.slope,
                  fmax(a.slope_scale, b.slope_scale)};
}

number larger(number a, number b) { return either(a.value > b.value, a, b); }
number smaller(number a, number b) { return either(a.value < b.value, a, b); }

number second(number a, number b) {
  (void)a;
  return b;
}

/* For a function whose first two derivatives are at most 1. */
static number gentle(double value, double slope, number a) {
  return (number){value, fabs(value) + 1 + a.scale, slope * a.slope, (1 + a.scale) * a.slope_scale};
}

static double sign(number a) { return a.value < 0 ? -1 : 1; }

number of_abs(number a) { return times(exact(sign(a)), a); }
number of_sin(number a) { return gentle(sin(a.value), cos(a.value), a); }
number of_cos(number a) { return gentle(cos(a.value), -sin(a.value), a); }
number of_tanh(number a) { return gentle(tanh(a.value), pow(cosh(a.value), -2), a); }
number of_sqrt(number a) { return gentle(sqrt(1 + fabs(a.value)), sign(a) / sqrt(4 + 4 * fabs(a.value)), a); }
number of_log(number a) { return gentle(log(1 + fabs(a.value)), sign(a) / (1 + fabs(a.value)), a); }
number of_exp(number a) { return gentle(exp(-fabs(a.value)), -sign(a) * exp(-fabs(a.value)), a); }
number of_finite(number a) { return exact(isfinite(a.value) ? 1 : 0); }
number of_floor(number a) { return exact(floor(4 * a.value)); }

number of_divide(number a, number b) {
  const double below = 1 + fabs(b.value);
  return (number){a.value / below, a.scale * (1 + b.scale), (a.slope - a.value * sign(b) * b.slope / below) / below,
                  (a.slope_scale + a.scale * b.slope_scale) * (1 + b.scale)};
}

number of_pow(number a, number b) {
  const double base = 2 + sin(a.value), value = pow(base, cos(b.value)), scale = 3 * (1 + a.scale + b.scale);
  const double slope_of_log = cos(b.value) * cos(a.value) * a.slope / base - log(base) * sin(b.value) * b.slope;
  return (number){value, scale, value * slope_of_log, scale * (a.slope_scale + b.slope_scale)};
}

number of_less(number a, number b) { return exact(a.value < b.value); }
number of_greater(number a, number b) { return exact(a.value > b.value); }
