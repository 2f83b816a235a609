/* Part of vector.h: moves records between a pool and the lanes of vectors, a square tile at a time. */
#pragma once

#if TG_VECTOR_BYTES > 16

#if TG_VECTOR_BYTES == 64
#define TG_X86(name) _mm512_##name
typedef __m512d tg_doubles;
#define TG_EVEN_QUARTERS(a, b) _mm512_shuffle_f64x2((tg_doubles)(a), (tg_doubles)(b), 0x88)
#define TG_ODD_QUARTERS(a, b) _mm512_shuffle_f64x2((tg_doubles)(a), (tg_doubles)(b), 0xDD)
#else
#define TG_X86(name) _mm256_##name
typedef __m256d tg_doubles;
#define TG_EVEN_QUARTERS(a, b) _mm256_permute2f128_pd((tg_doubles)(a), (tg_doubles)(b), 0x20)
#define TG_ODD_QUARTERS(a, b) _mm256_permute2f128_pd((tg_doubles)(a), (tg_doubles)(b), 0x31)
#endif

/* Transposes the squares of 16 bytes a side, then moves those squares as wholes. */
TG_INLINE void tg_transpose(tg_vector v[TG_LANES]) {
  enum { SQUARE = 16 / TG_REAL_BYTES };
  TG_UNROLL for (int i = 0; i < TG_LANES; i += SQUARE) {
#if TG_REAL_BYTES == 8
    const tg_vector low = TG_X86(unpacklo_pd)(v[i], v[i + 1]), high = TG_X86(unpackhi_pd)(v[i], v[i + 1]);
    v[i] = low, v[i + 1] = high;
#else
    const tg_vector a = TG_X86(unpacklo_ps)(v[i], v[i + 1]), b = TG_X86(unpacklo_ps)(v[i + 2], v[i + 3]);
    const tg_vector c = TG_X86(unpackhi_ps)(v[i], v[i + 1]), d = TG_X86(unpackhi_ps)(v[i + 2], v[i + 3]);
    v[i] = TG_X86(shuffle_ps)(a, b, 0x44), v[i + 1] = TG_X86(shuffle_ps)(a, b, 0xEE);
    v[i + 2] = TG_X86(shuffle_ps)(c, d, 0x44), v[i + 3] = TG_X86(shuffle_ps)(c, d, 0xEE);
#endif
  }
  TG_UNROLL for (int round = 0; round < TG_VECTOR_BYTES / 32; round++) {
    const int distance = SQUARE << round;
    TG_UNROLL for (int i = 0; i < TG_LANES; i++) {
      if ((i & distance) != 0) continue;
      const tg_vector a = v[i], b = v[i + distance];
      v[i] = (tg_vector)TG_EVEN_QUARTERS(a, b), v[i + distance] = (tg_vector)TG_ODD_QUARTERS(a, b);
    }
  }
}

#else

TG_INLINE void tg_transpose(tg_vector v[TG_LANES]) {
  const tg_vector a = v[0], b = v[1];
#if TG_REAL_BYTES == 8
  TG_UNROLL for (int i = 0; i < TG_LANES; i++) v[i] = (tg_vector){a[i], b[i]};
#else
  const tg_vector c = v[2], d = v[3];
  TG_UNROLL for (int i = 0; i < TG_LANES; i++) v[i] = (tg_vector){a[i], b[i], c[i], d[i]};
#endif
}

#endif

/* The width of a record's last tile. It may run into the record's padding, but not into the next record. */
TG_INLINE int tg_tail_width(int size, ptrdiff_t stride) {
  return size - size % TG_LANES + TG_LANES <= stride ? TG_LANES : size % TG_LANES;
}

/* `count` vectors from entry `first` on, of which each record has `width` in memory. */
TG_INLINE void tg_gather_tile(tg_vector *restrict values, const tg_real *const record[TG_LANES], int first, int count,
                              int width) {
  tg_vector tile[TG_LANES];
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) {
    tg_vector row = {0};
    memcpy(&row, record[lane] + first, (size_t)width * sizeof(tg_real));
    tile[lane] = row;
  }
  tg_transpose(tile);
  TG_UNROLL for (int i = 0; i < count; i++) values[first + i] = tile[i];
}

TG_INLINE void tg_scatter_tile(const tg_vector *restrict values, tg_real *const record[TG_LANES], int first, int count,
                               int width, bool add) {
  tg_vector tile[TG_LANES];
  TG_UNROLL for (int i = 0; i < TG_LANES; i++) tile[i] = i < count ? values[first + i] : (tg_vector){0};
  tg_transpose(tile);
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) {
    tg_vector row = {0};
    if (add) memcpy(&row, record[lane] + first, (size_t)width * sizeof(tg_real));
    if (add) tile[lane] += row;
    row = tile[lane];
    memcpy(record[lane] + first, &row, (size_t)width * sizeof(tg_real));
  }
}

/* These are macros so that a lane without a record gets a stand-in of the right size. Each whole tile asks for
 * `pace` more of the cache lines in `ahead`. */
#define tg_gather(values, pool, entry, size, stride, ahead, pace)                                                      \
  static const _Alignas(64) tg_real nothing[stride];                                                                   \
  tg_gather_or(values, pool, entry, size, stride, nothing, ahead, pace)
#define tg_scatter(values, pool, entry, size, stride, ahead, pace)                                                     \
  _Alignas(64) tg_real nowhere[stride];                                                                                \
  tg_scatter_or(values, pool, entry, size, stride, nowhere, false, ahead, pace)
#define tg_scatter_add(values, pool, entry, size, stride, ahead, pace)                                                 \
  _Alignas(64) tg_real nowhere[stride] = {0};                                                                          \
  tg_scatter_or(values, pool, entry, size, stride, nowhere, true, ahead, pace)

TG_INLINE void tg_gather_or(tg_vector *restrict values, const tg_real *pool, const int32_t *entry, int size,
                            ptrdiff_t stride, const tg_real *nothing, const uintptr_t *ahead, int pace) {
  const tg_real *record[TG_LANES];
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) record[lane] =
      entry[lane] < 0 ? nothing : pool + entry[lane] * stride;
  const int whole = size - size % TG_LANES;
  for (int first = 0; first < whole; first += TG_LANES) {
    TG_UNROLL for (int i = 0; i < pace; i++) tg_prefetch(*ahead++);
    tg_gather_tile(values, record, first, TG_LANES, TG_LANES);
  }
  if (whole < size) tg_gather_tile(values, record, whole, size - whole, tg_tail_width(size, stride));
}

TG_INLINE void tg_scatter_or(const tg_vector *restrict values, tg_real *pool, const int32_t *entry, int size,
                             ptrdiff_t stride, tg_real *nowhere, bool add, const uintptr_t *ahead, int pace) {
  tg_real *record[TG_LANES];
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) record[lane] =
      entry[lane] < 0 ? nowhere : pool + entry[lane] * stride;
  const int whole = size - size % TG_LANES;
  for (int first = 0; first < whole; first += TG_LANES) {
    TG_UNROLL for (int i = 0; i < pace; i++) tg_prefetch(*ahead++);
    tg_scatter_tile(values, record, first, TG_LANES, TG_LANES, add);
  }
  if (whole < size) tg_scatter_tile(values, record, whole, size - whole, tg_tail_width(size, stride), add);
}

/* An interleaved pool needs no shuffles where the lanes name one whole block of its records, in order. */
TG_INLINE bool tg_names_block(const int32_t *entry) {
  bool whole = entry[0] >= 0 && entry[0] % TG_LANES == 0;
  TG_UNROLL for (int lane = 1; lane < TG_LANES; lane++) whole &= entry[lane] == entry[0] + lane;
  return whole;
}

/* Nor where they do, but some name no record. Returns that block, or -1. */
TG_INLINE ptrdiff_t tg_block_with_gaps(const int32_t *entry) {
  int32_t first = -1;
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) first = entry[lane] >= 0 ? entry[lane] - lane : first;
  bool fits = first >= 0 && first % TG_LANES == 0;
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) fits &= entry[lane] < 0 || entry[lane] == first + lane;
  return fits ? first / TG_LANES : -1;
}

/* The gaps may be another thread's records, so they are neither read nor written. */
#if TG_VECTOR_BYTES == 64 && TG_REAL_BYTES == 8
typedef __mmask8 tg_lane_mask;
#define tg_load_lanes(from, mask) ((tg_vector)_mm512_maskz_load_pd(mask, from))
#define tg_store_lanes(to, mask, value) _mm512_mask_store_pd(to, mask, value)
#elif TG_VECTOR_BYTES == 64
typedef __mmask16 tg_lane_mask;
#define tg_load_lanes(from, mask) ((tg_vector)_mm512_maskz_load_ps(mask, from))
#define tg_store_lanes(to, mask, value) _mm512_mask_store_ps(to, mask, value)
#else
typedef unsigned tg_lane_mask;

TG_INLINE tg_vector tg_load_lanes(const tg_vector *from, tg_lane_mask mask) {
  tg_vector value = {0};
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) value[lane] =
      mask >> lane & 1 ? ((const tg_real *)from)[lane] : 0;
  return value;
}

TG_INLINE void tg_store_lanes(tg_vector *to, tg_lane_mask mask, tg_vector value) {
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) {
    if (mask >> lane & 1) ((tg_real *)to)[lane] = value[lane];
  }
}
#endif

TG_INLINE tg_lane_mask tg_named_lanes(const int32_t *entry) {
  unsigned mask = 0;
  TG_UNROLL for (int lane = 0; lane < TG_LANES; lane++) mask |= (unsigned)(entry[lane] >= 0) << lane;
  return (tg_lane_mask)mask;
}

/* These two take lanes that name anything but one whole block. */
TG_UNUSED static __attribute__((noinline)) void tg_gather_lanes(tg_vector *restrict values, const tg_real *pool,
                                                                const int32_t *entry, int size, ptrdiff_t stride) {
  const tg_vector *blocks = (const tg_vector *)pool;
  const ptrdiff_t block = tg_block_with_gaps(entry);
  const tg_lane_mask mask = tg_named_lanes(entry);
  for (int i = 0; i < size && block >= 0; i++) values[i] = tg_load_lanes(blocks + block * stride + i, mask);
  for (int lane = 0; lane < TG_LANES && block < 0; lane++) {
    for (int i = 0; i < size; i++)
      values[i][lane] = entry[lane] < 0 ? 0 : blocks[entry[lane] / TG_LANES * stride + i][entry[lane] % TG_LANES];
  }
}

TG_UNUSED static __attribute__((noinline)) void tg_put_lanes(bool add, const tg_vector *restrict values, tg_real *pool,
                                                             const int32_t *entry, int size, ptrdiff_t stride) {
  const ptrdiff_t block = tg_block_with_gaps(entry);
  const tg_lane_mask mask = tg_named_lanes(entry);
  for (int i = 0; i < size && block >= 0; i++) {
    tg_vector *own = (tg_vector *)pool + block * stride + i;
    tg_vector value = values[i];
    if (add) value += tg_load_lanes(own, mask);
    tg_store_lanes(own, mask, value);
  }
  for (int lane = 0; lane < TG_LANES && block < 0; lane++) {
    for (int i = 0; i < size && entry[lane] >= 0; i++) {
      tg_real *own = pool + (entry[lane] / TG_LANES * stride + i) * TG_LANES + entry[lane] % TG_LANES;
      *own = add ? *own + values[i][lane] : values[i][lane];
    }
  }
}

TG_INLINE void tg_put(tg_vector *to, tg_vector value, bool add) {
  if (add) value += *to;
  *to = value;
}

TG_INLINE void tg_copy_block(tg_vector *restrict to, const tg_vector *restrict from, int size, bool add,
                             const uintptr_t *ahead, int pace) {
  const int whole = size - size % TG_LANES;
  for (int first = 0; first < whole; first += TG_LANES) {
    TG_UNROLL for (int i = 0; i < pace; i++) tg_prefetch(*ahead++);
    TG_UNROLL for (int i = first; i < first + TG_LANES; i++) tg_put(to + i, from[i], add);
  }
  TG_UNROLL for (int i = whole; i < size; i++) tg_put(to + i, from[i], add);
}

TG_INLINE void tg_gather_block(tg_vector *restrict values, const tg_real *pool, const int32_t *entry, int size,
                               ptrdiff_t stride, const uintptr_t *ahead, int pace) {
  if (tg_names_block(entry)) {
    tg_copy_block(values, (const tg_vector *)pool + entry[0] / TG_LANES * stride, size, false, ahead, pace);
  } else {
    tg_gather_lanes(values, pool, entry, size, stride);
  }
}

/* The block itself, or else a copy in `values`. */
TG_UNUSED static __attribute__((noinline)) const tg_vector *tg_borrow_block(tg_vector *values, const tg_real *pool,
                                                                            const int32_t *entry, int size) {
  if (tg_names_block(entry)) return (const tg_vector *)pool + (ptrdiff_t)(entry[0] / TG_LANES) * size;
  tg_gather_lanes(values, pool, entry, size, size);
  return values;
}

#define tg_scatter_block(...) tg_put_block(false, __VA_ARGS__)
#define tg_scatter_add_block(...) tg_put_block(true, __VA_ARGS__)

TG_INLINE void tg_put_block(bool add, const tg_vector *restrict values, tg_real *pool, const int32_t *entry, int size,
                            ptrdiff_t stride, const uintptr_t *ahead, int pace) {
  if (tg_names_block(entry)) {
    tg_copy_block((tg_vector *)pool + entry[0] / TG_LANES * stride, values, size, add, ahead, pace);
  } else {
    tg_put_lanes(add, values, pool, entry, size, stride);
  }
}
