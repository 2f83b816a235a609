/* The operations of generated code, on one element at a time: for the reference back end. */
#pragma once

#include "tensorgen/lane.h"

TG_INLINE tg_real tg_multiply_add(tg_real a, tg_real b, tg_real c) { return a * b + c; }
TG_INLINE bool tg_any(const tg_real *x) { return *x != 0; }

TG_INLINE void tg_gather(tg_real *values, const tg_real *pool, const int32_t *entry, int size, ptrdiff_t stride,
                         TG_UNUSED const uintptr_t *ahead, TG_UNUSED int pace) {
  for (int i = 0; i < size; i++) values[i] = *entry < 0 ? 0 : pool[*entry * stride + i];
}

TG_INLINE void tg_scatter(const tg_real *values, tg_real *pool, const int32_t *entry, int size, ptrdiff_t stride,
                          TG_UNUSED const uintptr_t *ahead, TG_UNUSED int pace) {
  for (int i = 0; i < size && *entry >= 0; i++) pool[*entry * stride + i] = values[i];
}

TG_INLINE void tg_scatter_add(const tg_real *values, tg_real *pool, const int32_t *entry, int size, ptrdiff_t stride,
                              TG_UNUSED const uintptr_t *ahead, TG_UNUSED int pace) {
  for (int i = 0; i < size && *entry >= 0; i++) pool[*entry * stride + i] += values[i];
}
