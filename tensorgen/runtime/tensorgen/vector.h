/* The operations of generated code, on a vector of elements. It defines TG_VECTOR_BYTES first: 64 for AVX-512, 32 for
 * AVX2, or 16 for the compiler's portable vectors. */
#pragma once

#include "tensorgen/real.h"

#if TG_VECTOR_BYTES > 16
#include <immintrin.h>
#endif

enum { TG_LANES = TG_VECTOR_BYTES / TG_REAL_BYTES };
typedef tg_real tg_vector __attribute__((vector_size(TG_VECTOR_BYTES), may_alias));
typedef tg_bits tg_mask __attribute__((vector_size(TG_VECTOR_BYTES)));

#define TG_UNROLL _Pragma("GCC unroll 16")

TG_INLINE tg_vector tg_splat(tg_real x) { return x - (tg_vector){0}; }

/* Keeps a loaded value in a register. GCC would load it again for each use, and the first-level cache, which takes
 * two cycles for a wide store, is what most stages wait for. */
TG_INLINE tg_vector tg_hold(tg_vector x) {
#if defined(__x86_64__)
  __asm__("" : "+v"(x));
#endif
  return x;
}

/* The same pointer, but the compiler cannot tell. Clang would spill a value to the stack rather than load it again. */
TG_INLINE const tg_vector *tg_afresh(const tg_vector *p) {
  tg_index zero = 0;
  __asm__("" : "+r"(zero));
  return p + zero;
}

#if TG_VECTOR_BYTES == 64
/* A store that bypasses the caches. Other threads are sure to see it only after tg_finish_streams. */
TG_INLINE void tg_stream(tg_vector *to, tg_vector x) { _mm512_stream_si512((__m512i *)to, (__m512i)x); }
TG_INLINE void tg_finish_streams(void) { _mm_sfence(); }
#endif

TG_INLINE tg_vector tg_multiply_add(tg_vector a, tg_vector b, tg_vector c) {
#if TG_VECTOR_BYTES == 64 && TG_REAL_BYTES == 8
  return _mm512_fmadd_pd(a, b, c);
#elif TG_VECTOR_BYTES == 64
  return _mm512_fmadd_ps(a, b, c);
#elif TG_VECTOR_BYTES == 32 && TG_REAL_BYTES == 8
  return _mm256_fmadd_pd(a, b, c);
#elif TG_VECTOR_BYTES == 32
  return _mm256_fmadd_ps(a, b, c);
#elif defined(__FP_FAST_FMA)
  for (int lane = 0; lane < TG_LANES; lane++) c[lane] = TG_MATH(fma)(a[lane], b[lane], c[lane]);
  return c;
#else
  return a * b + c; /* Rounded twice, since not every CPU can fuse them. */
#endif
}

TG_INLINE tg_vector tg_select(tg_mask where, tg_vector a, tg_vector b) {
  return (tg_vector)((where & (tg_mask)a) | (~where & (tg_mask)b));
}

TG_INLINE tg_vector tg_abs(tg_vector a) { return (tg_vector)((tg_mask)a & ~(tg_mask)tg_splat(-(tg_real)0)); }
TG_INLINE tg_vector tg_divide(tg_vector a, tg_vector b) { return a / b; }

/* Only a NaN differs from itself. These two pass it on. */
TG_INLINE tg_vector tg_max(tg_vector a, tg_vector b) { return tg_select((tg_mask)((a > b) | (a != a)), a, b); }
TG_INLINE tg_vector tg_min(tg_vector a, tg_vector b) { return tg_select((tg_mask)((a < b) | (a != a)), a, b); }

TG_INLINE tg_vector tg_less(tg_vector a, tg_vector b) { return tg_select((tg_mask)(a < b), tg_splat(1), tg_splat(0)); }
TG_INLINE tg_vector tg_finite(tg_vector a) { return tg_less(tg_abs(a), tg_splat(INFINITY)); }

TG_INLINE bool tg_any(const tg_vector *x) {
  const tg_mask is_set = (tg_mask)(*x != tg_splat(0));
  tg_bits any = 0;
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) any |= is_set[lane];
  return any != 0;
}

TG_INLINE tg_vector tg_sqrt(tg_vector a) {
#if TG_VECTOR_BYTES == 64 && TG_REAL_BYTES == 8
  return _mm512_sqrt_pd(a);
#elif TG_VECTOR_BYTES == 64
  return _mm512_sqrt_ps(a);
#elif TG_VECTOR_BYTES == 32 && TG_REAL_BYTES == 8
  return _mm256_sqrt_pd(a);
#elif TG_VECTOR_BYTES == 32
  return _mm256_sqrt_ps(a);
#else
  for (int lane = 0; lane < TG_LANES; lane++) a[lane] = TG_MATH(sqrt)(a[lane]);
  return a;
#endif
}

#define TG_LANE_BY_LANE(name)                                                                                          \
  static inline tg_vector tg_##name(tg_vector a) {                                                                     \
    for (int lane = 0; lane < TG_LANES; lane++) a[lane] = TG_MATH(name)(a[lane]);                                      \
    return a;                                                                                                          \
  }
TG_LANE_BY_LANE(sin)
TG_LANE_BY_LANE(cos)
TG_LANE_BY_LANE(asin)
TG_LANE_BY_LANE(floor)

static inline tg_vector tg_pow(tg_vector a, tg_vector b) {
  for (int lane = 0; lane < TG_LANES; lane++) a[lane] = TG_MATH(pow)(a[lane], b[lane]);
  return a;
}

#include "tensorgen/vector_math.h"
#include "tensorgen/vector_queue.h"
#include "tensorgen/vector_records.h"
