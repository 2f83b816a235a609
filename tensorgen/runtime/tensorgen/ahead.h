/* How a GPU thread asks for device memory before it needs it. Code for a card that cannot do so calls none of this. */
#pragma once

#include "tensorgen/real.h"

enum { TG_LANES = TG_VECTOR_BYTES / TG_REAL_BYTES };

#ifndef __HIP__
#include <cuda_pipeline_primitives.h>

/* From device memory to shared memory. The value is there once this thread has finished its copies. */
TG_INLINE void tg_copy_later(tg_real *to, const tg_real *from) { __pipeline_memcpy_async(to, from, sizeof *to); }

TG_INLINE void tg_finish_copies(void) {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}
#endif

/* A block asks for a range to be brought into L2 by calling both functions below: the first in one thread, and later
 * the second in all. The one thread does a short range piece by piece. It does a long one too if the card has one
 * instruction for that, as from sm_90 on. Otherwise all threads share the pieces. */
enum { TG_PIECE_BYTES = 64, TG_PIECE_REALS = TG_PIECE_BYTES / TG_REAL_BYTES, TG_SHORT_BYTES = 1024 };

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define TG_PREFETCHES_RANGES 1
#else
#define TG_PREFETCHES_RANGES 0
#endif

TG_INLINE void tg_prefetch_piece(TG_UNUSED const char *address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
#endif
}

TG_INLINE void tg_prefetch_alone(const char *start, int64_t bytes) {
  if (bytes <= TG_SHORT_BYTES) {
    TG_ONE_AT_A_TIME for (int at = 0; at < (int)bytes; at += TG_PIECE_BYTES) tg_prefetch_piece(start + at);
    return;
  }
#if TG_PREFETCHES_RANGES
  /* The range must begin and end at multiples of 16 bytes. */
  const size_t first = (__cvta_generic_to_global(start) + 15) & ~(size_t)15;
  const size_t end = (__cvta_generic_to_global(start) + bytes) & ~(size_t)15;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"((unsigned)(end - first)));
#endif
}

/* `start` may be at any of the block's lanes. */
TG_INLINE void tg_prefetch_together(const tg_real *start, int64_t bytes, int threads) {
  if (bytes <= TG_SHORT_BYTES || TG_PREFETCHES_RANGES) return;
  for (int64_t at = threadIdx.x * TG_PIECE_BYTES; at + TG_VECTOR_BYTES <= bytes; at += threads * TG_PIECE_BYTES)
    tg_prefetch_piece((const char *)start + at);
}

/* All threads ask for the records of `size` reals that one column of a list names. Its layers are `step` entries apart,
 * and the block takes 2^width_bits lanes. */
TG_STAGE TG_UNUSED void tg_prefetch_records(const tg_real *pool, int size, const int32_t *entries, int step, int layers,
                                            int width_bits, unsigned threads) {
  const int lane = (int)(threadIdx.x & ((1U << width_bits) - 1));
  const int first = (int)(threadIdx.x >> width_bits) * TG_PIECE_REALS,
            stride = (int)(threads >> width_bits) * TG_PIECE_REALS;
  TG_ONE_AT_A_TIME for (int layer = 0; layer < layers && first < size; layer++) {
    const int64_t number = entries[layer * step + lane];
    TG_ONE_AT_A_TIME for (int at = first; at < size && number >= 0; at += stride)
        tg_prefetch_piece((const char *)(pool + number * size + at));
  }
}

/* The lanes of a block mostly name one block of the pool, so each lane asks for a share of its own. */
TG_STAGE TG_UNUSED void tg_prefetch_interleaved(const tg_real *pool, int size, const int32_t *entries, int step,
                                                int layers, int width_bits, unsigned threads) {
  const int first = (int)threadIdx.x * TG_PIECE_REALS, stride = (int)threads * TG_PIECE_REALS;
  TG_ONE_AT_A_TIME for (int layer = 0; layer < layers && first < size * TG_LANES; layer++) {
    const int64_t number = entries[layer * step + (int)(threadIdx.x & ((1U << width_bits) - 1))];
    TG_ONE_AT_A_TIME for (int at = first; at < size * TG_LANES && number >= 0; at += stride)
        tg_prefetch_piece((const char *)(pool + number / TG_LANES * size * TG_LANES + at));
  }
}
