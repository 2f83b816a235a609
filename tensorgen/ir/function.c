#include "ir/function.h"

#include <math.h>
#include <string.h>

#define UNARY(name, value)                                                                                             \
  static double evaluate_##name(double a, double b) {                                                                  \
    (void)b;                                                                                                           \
    return (value);                                                                                                    \
  }
UNARY(abs, fabs(a))
UNARY(sqrt, sqrt(a))
UNARY(exp, exp(a))
UNARY(log, log(a))
UNARY(sin, sin(a))
UNARY(cos, cos(a))
UNARY(asin, asin(a))
UNARY(tanh, tanh(a))
UNARY(floor, floor(a))
UNARY(finite, isfinite(a) ? 1 : 0)

/* Unlike fmax and fmin these pass a NaN on, so that a maximum can find one. */
static double evaluate_max(double a, double b) { return a > b || isnan(a) ? a : b; }
static double evaluate_min(double a, double b) { return a < b || isnan(a) ? a : b; }
static double evaluate_divide(double a, double b) { return a / b; }
static double evaluate_less(double a, double b) { return a < b; }

const function *function_named(const char *name) {
  static const function functions[] = {
      {"abs", 1, false, evaluate_abs},
      {"sqrt", 1, false, evaluate_sqrt},
      {"exp", 1, true, evaluate_exp},
      {"log", 1, true, evaluate_log},
      {"sin", 1, false, evaluate_sin},
      {"cos", 1, false, evaluate_cos},
      {"asin", 1, false, evaluate_asin},
      {"tanh", 1, true, evaluate_tanh},
      {"floor", 1, false, evaluate_floor},
      {"finite", 1, false, evaluate_finite},
      {"max", 2, false, evaluate_max},
      {"min", 2, false, evaluate_min},
      {"pow", 2, false, pow},
      {"less", 2, false, evaluate_less},
      {"divide", 2, false, evaluate_divide},
  };
  for (size_t i = 0; i < sizeof functions / sizeof functions[0]; i++) {
    if (strcmp(functions[i].name, name) == 0) return &functions[i];
  }
  return NULL;
}
