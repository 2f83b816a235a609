/* How a GPU thread asks for device memory before it needs it. Code for a card that cannot do so calls none of this. */
#pragma once

#include "tensorgen/real.h"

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
enum { TG_PIECE_BYTES = 64, TG_SHORT_BYTES = 1024 };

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
