/* `min=` and `max=` through a map, for every back end. Only a program that has them includes this.
 *
 * Values are compared by their bits, in a total order in which -0 is below +0, and any NaN gives one fixed NaN. So the
 * result does not depend on the order in which the values arrive. */
#pragma once

#include "tensorgen/real.h"

#if TG_REAL_BYTES == 8
typedef unsigned long long __attribute__((may_alias)) tg_raw;
#define TG_INFINITE_RAW 0x7FF0000000000000ULL
#else
typedef unsigned __attribute__((may_alias)) tg_raw;
#define TG_INFINITE_RAW 0x7F800000U
#endif
#define TG_SIGN_RAW ((tg_raw)1 << (8 * TG_REAL_BYTES - 1))
#define TG_NAN_RAW (TG_INFINITE_RAW | TG_INFINITE_RAW >> 1)

TG_INLINE tg_raw tg_raw_of(tg_real x) {
  const union {
    tg_real real;
    tg_raw raw;
  } both = {x};
  return both.raw;
}

/* It grows with the number that the bits hold. */
TG_INLINE tg_raw tg_rank_of(tg_raw a) { return (a & TG_SIGN_RAW) != 0 ? ~a : a | TG_SIGN_RAW; }

/* `mode` is TG_MIN or TG_MAX. */
TG_INLINE tg_raw tg_extreme(tg_mode mode, tg_raw a, tg_raw b) {
  if ((a & ~TG_SIGN_RAW) > TG_INFINITE_RAW || (b & ~TG_SIGN_RAW) > TG_INFINITE_RAW) return TG_NAN_RAW;
  return (tg_rank_of(a) < tg_rank_of(b)) == (mode == TG_MIN) ? a : b;
}

#ifdef TG_GPU

/* A record moves only one way, so a value that does not beat an old reading of it cannot beat it now. */
TG_INLINE void tg_atomic_keep(tg_mode mode, tg_real *to, tg_real value) {
  tg_raw seen = *(volatile tg_raw *)to;
  for (;;) {
    const tg_raw wanted = tg_extreme(mode, seen, tg_raw_of(value));
    if (wanted == seen) return;
    const tg_raw found = atomicCAS((tg_raw *)to, seen, wanted);
    if (found == seen) return;
    seen = found;
  }
}

#else

/* `values` is [size][lanes], and the pool's records lie in blocks of `together`. Lanes may name the same record, so
 * they go one after another. */
TG_INLINE void tg_scatter_keep(tg_mode mode, const tg_real *values, ptrdiff_t lanes, tg_real *pool, ptrdiff_t together,
                               const int32_t *entry, int size, ptrdiff_t stride) {
  for (int lane = 0; lane < lanes; lane++) {
    if (entry[lane] < 0) continue;
    tg_raw *record = (tg_raw *)pool + entry[lane] / together * together * stride + entry[lane] % together;
    for (int i = 0; i < size; i++)
      record[i * together] = tg_extreme(mode, record[i * together], tg_raw_of(values[i * lanes + lane]));
  }
}

#endif
