/* The element-wise functions of generated code, on one value. */
#pragma once

#include "tensorgen/real.h"

typedef tg_real tg_vector;

#define tg_sqrt TG_MATH(sqrt)
#define tg_exp TG_MATH(exp)
#define tg_log TG_MATH(log)
#define tg_sin TG_MATH(sin)
#define tg_cos TG_MATH(cos)
#define tg_asin TG_MATH(asin)
#define tg_tanh TG_MATH(tanh)
#define tg_floor TG_MATH(floor)
#define tg_pow TG_MATH(pow)
#define tg_abs TG_MATH(fabs)

TG_INLINE tg_real tg_splat(tg_real x) { return x; }
TG_INLINE tg_real tg_divide(tg_real a, tg_real b) { return a / b; }
TG_INLINE tg_real tg_max(tg_real a, tg_real b) { return a > b || isnan(a) ? a : b; }
TG_INLINE tg_real tg_min(tg_real a, tg_real b) { return a < b || isnan(a) ? a : b; }
TG_INLINE tg_real tg_less(tg_real a, tg_real b) { return a < b ? 1 : 0; }
TG_INLINE tg_real tg_finite(tg_real a) { return isfinite(a) ? 1 : 0; }
