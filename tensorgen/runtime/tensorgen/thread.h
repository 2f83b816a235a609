/* The operations of generated code, for one thread of a GPU block. It defines TG_GPU first.
 * This and the generated code are C as well as CUDA C++, so that they can be tested without a card. */
#pragma once

#include <cuda_runtime.h>

#include "tensorgen/ahead.h"
#include "tensorgen/cuda.h"
#include "tensorgen/lane.h"

#define TG_KERNEL(threads, resident_blocks) static __global__ void __launch_bounds__(threads, resident_blocks)

#ifdef __CUDACC__
/* Tells the compiler that a pointer is not into shared memory. */
#define TG_GLOBAL(pointer) (__builtin_assume(__isGlobal(pointer)), (pointer))
#elif defined(__HIP__)
/* Its loads are then global ones, not flat. Without the integer, clang would fold the two casts away. */
#define TG_GLOBAL(pointer) ((__typeof__(+(pointer)))(__attribute__((address_space(1))) void *)(size_t)(pointer))
#else
#define TG_GLOBAL(pointer) (pointer)
#endif

/* The block's own part of an argument. */
typedef struct tg_bound {
  void *data;
  int64_t layers; /* Of a list, or TG_SKIPPED if the block is to do nothing. */
} tg_bound;

enum { TG_SKIPPED = -1 };

extern __shared__ __align__(16) unsigned char tg_shared_memory[];

TG_INLINE tg_real *tg_shared_reals(void) { return (tg_real *)tg_shared_memory; }
TG_INLINE tg_bound *tg_bound_argument(int i) { return (tg_bound *)tg_shared_memory + i; }
TG_INLINE tg_real *tg_reals(int i) { return (tg_real *)tg_bound_argument(i)->data; }
TG_INLINE const int32_t *tg_entries(int i) { return (const int32_t *)tg_bound_argument(i)->data; }
TG_INLINE int tg_layers(int i) { return (int)tg_bound_argument(i)->layers; }

/* How an argument lies in device memory. The bytes are 0 for one that all elements share. */
typedef struct __align__(16) tg_layout {
  int64_t block_bytes; /* Of a list: for each layer. */
  int32_t lane_bytes;
  int16_t is_list, is_prefetched;
}
tg_layout;

/* A thread for each argument follows its pointers, so the block waits for those loads only once. It ends with a
 * barrier, and says whether the block is on any list. */
TG_INLINE bool tg_bind(tg_launch launch, int count, const tg_layout *layouts, int threads) {
  const int64_t block = launch.first + (blockIdx.x >> launch.halvings);
  const int first_lane = (int)(blockIdx.x * TG_LANES >> launch.halvings) & (TG_LANES - 1);
  bool listed = false;
  TG_ONE_AT_A_TIME for (int i = (int)threadIdx.x; i < count; i += threads) {
    const tg_layout layout = layouts[i];
    const tg_segment *segment = launch.segments;
    while (block >= segment->end) segment++;
    tg_bound bound = {NULL, TG_SKIPPED};
    if (block >= segment->end - segment->skipped) {
      *tg_bound_argument(i) = bound;
      continue;
    }
    char *const argument = (char *)segment->arguments[i];
    __builtin_assume(__isGlobal(argument));
    bound.data = layout.is_list ? argument : argument + block * layout.block_bytes;
    bound.layers = 0;
    if (layout.is_prefetched && !layout.is_list) tg_prefetch_alone((const char *)bound.data, layout.block_bytes);
    const tg_list *list = (const tg_list *)argument;
    if (layout.is_list && list->first != NULL) {
      __builtin_assume(__isGlobal(list->first));
      __builtin_assume(__isGlobal(list->entries));
      bound.layers = list->first[block + 1] - list->first[block];
      bound.data = (char *)list->entries + list->first[block] * layout.block_bytes;
      if (layout.is_prefetched) tg_prefetch_alone((const char *)bound.data, bound.layers * layout.block_bytes);
    }
    bound.data = (char *)bound.data + first_lane * layout.lane_bytes;
    *tg_bound_argument(i) = bound;
    listed |= bound.layers > 0;
  }
  return __syncthreads_or(listed) != 0;
}

/* Whether a number in shared memory is other than 0 in any lane. All threads find the same. */
TG_INLINE bool tg_any(int at, int lanes) {
  bool any = false;
  for (int lane = 0; lane < lanes; lane++) any |= tg_shared_reals()[at + lane] != 0;
  return any;
}

/* This thread's number, counted from the one that starts a stage. */
TG_INLINE unsigned tg_thread(unsigned first, unsigned threads) {
  return threadIdx.x >= first ? threadIdx.x - first : threadIdx.x + threads - first;
}

TG_INLINE tg_real tg_multiply_add(tg_real a, tg_real b, tg_real c) { return TG_MATH(fma)(a, b, c); }
