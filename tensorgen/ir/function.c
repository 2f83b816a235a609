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
      {"abs", 1, evaluate_abs},   {"sqrt", 1, evaluate_sqrt},     {"exp", 1, evaluate_exp},
      {"log", 1, evaluate_log},   {"sin", 1, evaluate_sin},       {"cos", 1, evaluate_cos},
      {"tanh", 1, evaluate_tanh}, {"floor", 1, evaluate_floor},   {"finite", 1, evaluate_finite},
      {"max", 2, evaluate_max},   {"min", 2, evaluate_min},       {"pow", 2, pow},
      {"less", 2, evaluate_less}, {"divide", 2, evaluate_divide},
  };
  for (size_t i = 0; i < sizeof functions / sizeof functions[0]; i++) {
    if (strcmp(functions[i].name, name) == 0) return &functions[i];
  }
  return NULL;
}
