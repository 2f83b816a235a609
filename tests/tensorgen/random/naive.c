#include "naive.h"

#include <math.h>

number *in_pool(number *pool, int size, int32_t record, int offset) {
  static number nothing;
  nothing = exact(0);
  return record < 0 ? &nothing : &pool[record * size + offset];
}

number exact(double value) { return (number){value, fabs(value)}; }
number lowest(void) { return (number){-INFINITY, 0}; }
number highest(void) { return (number){INFINITY, 0}; }

number plus(number a, number b) { return (number){a.value + b.value, a.scale + b.scale}; }
number minus(number a, number b) { return (number){a.value - b.value, a.scale + b.scale}; }
number times(number a, number b) { return (number){a.value * b.value, a.scale * b.scale}; }
number larger(number a, number b) { return (number){fmax(a.value, b.value), fmax(a.scale, b.scale)}; }
number smaller(number a, number b) { return (number){fmin(a.value, b.value), fmax(a.scale, b.scale)}; }

number second(number a, number b) {
  (void)a;
  return b;
}

/* For a function whose slope is at most 1. */
static number gentle(double value, number a) { return (number){value, fabs(value) + 1 + a.scale}; }

number of_abs(number a) { return (number){fabs(a.value), a.scale}; }
number of_sin(number a) { return gentle(sin(a.value), a); }
number of_cos(number a) { return gentle(cos(a.value), a); }
number of_tanh(number a) { return gentle(tanh(a.value), a); }
number of_sqrt(number a) { return gentle(sqrt(1 + fabs(a.value)), a); }
number of_log(number a) { return gentle(log(1 + fabs(a.value)), a); }
number of_exp(number a) { return gentle(exp(-fabs(a.value)), a); }
number of_finite(number a) { return exact(isfinite(a.value) ? 1 : 0); }
number of_floor(number a) { return exact(floor(4 * a.value)); }

number of_divide(number a, number b) { return (number){a.value / (1 + fabs(b.value)), a.scale * (1 + b.scale)}; }
number of_pow(number a, number b) { return (number){pow(2 + sin(a.value), cos(b.value)), 3 * (1 + a.scale + b.scale)}; }
number of_less(number a, number b) { return exact(a.value < b.value); }
number of_greater(number a, number b) { return exact(a.value > b.value); }
