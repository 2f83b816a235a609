/* The operations of generated code, on one element at a time: for the reference back end. */
#pragma once

#include "tensorgen/real.h"

typedef tg_real tg_vector;

#define tg_sqrt TG_MATH(sqrt)
#define tg_exp TG_MATH(exp)
#define tg_log TG_MATH(log)
#define tg_sin TG_MATH(sin)
#define tg_cos TG_MATH(cos)
#define tg_tanh TG_MATH(tanh)
#define tg_floor TG_MATH(floor)
#define tg_pow TG_MATH(pow)
#define tg_abs TG_MATH(fabs)

TG_INLINE tg_real tg_splat(tg_real x) { return x; }
TG_INLINE tg_real tg_multiply_add(tg_real a, tg_real b, tg_real c) { return a * b + c; }
TG_INLINE tg_real tg_divide(tg_real a, tg_real b) { return a / b; }
TG_INLINE tg_real tg_max(tg_real a, tg_real b) { return a > b || isnan(a) ? a : b; }
TG_INLINE tg_real tg_min(tg_real a, tg_real b) { return a < b || isnan(a) ? a : b; }
TG_INLINE tg_real tg_less(tg_real a, tg_real b) { return a < b ? 1 : 0; }
TG_INLINE tg_real tg_finite(tg_real a) { return isfinite(a) ? 1 : 0; }

TG_INLINE void tg_gather(tg_real *values, const tg_real *pool, const int32_t *entry, int size, ptrdiff_t stride) {
  for (int i = 0; i < size; i++) values[i] = *entry < 0 ? 0 : pool[*entry * stride + i];
}

TG_INLINE void tg_scatter(const tg_real *values, tg_real *pool, const int32_t *entry, int size, ptrdiff_t stride) {
  for (int i = 0; i < size && *entry >= 0; i++) pool[*entry * stride + i] = values[i];
}

TG_INLINE void tg_scatter_add(const tg_real *values, tg_real *pool, const int32_t *entry, int size, ptrdiff_t stride) {
  for (int i = 0; i < size && *entry >= 0; i++) pool[*entry * stride + i] += values[i];
}
