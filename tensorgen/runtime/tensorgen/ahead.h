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

/* A card prefetches into L2 in one of two ways, and the other does nothing: a whole range by one instruction of one
 * thread from sm_90 on, and before that the two sectors at an address. */
enum { TG_PREFETCH_BYTES = 64 };

TG_INLINE void tg_prefetch_whole(TG_UNUSED const char *start, TG_UNUSED int64_t bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  /* The range must begin and end at multiples of 16 bytes. */
  const size_t first = (__cvta_generic_to_global(start) + 15) & ~(size_t)15;
  const size_t end = (__cvta_generic_to_global(start) + bytes) & ~(size_t)15;
  if (end > first)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"((unsigned)(end - first)));
#endif
}

TG_INLINE void tg_prefetch_line(TG_UNUSED const char *address) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
#endif
}
