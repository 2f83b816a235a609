/* The operations of generated code, for one thread of a GPU block. It defines TG_THREADS and TG_RECORD_GROUP first.
 * This and the generated code are C as well as CUDA C++, so that they can be tested without a card. */
#pragma once

#include <cuda_runtime.h>

#include "tensorgen/cuda.h"
#include "tensorgen/lane.h"

enum { TG_LANES = TG_VECTOR_BYTES / TG_REAL_BYTES };

#define TG_KERNEL(resident_blocks) static __global__ void __launch_bounds__(TG_THREADS, resident_blocks)

#if defined(__CUDACC__) || defined(__HIP__)
#define TG_ONE_AT_A_TIME _Pragma("unroll 1")
/* Tells the compiler that a pointer is not into shared memory. */
#define TG_GLOBAL(pointer) (__builtin_assume(__isGlobal(pointer)), (pointer))
#else
#define TG_ONE_AT_A_TIME
#define TG_GLOBAL(pointer) (pointer)
#endif

/* The block's own part of an argument. */
typedef struct tg_bound {
  void *data;
  int64_t layers; /* Of a list. */
} tg_bound;

extern __shared__ __align__(16) unsigned char tg_shared_memory[];

TG_INLINE tg_real *tg_shared_reals(void) { return (tg_real *)tg_shared_memory; }
TG_INLINE tg_bound *tg_bound_argument(int i) { return (tg_bound *)tg_shared_memory + i; }
TG_INLINE tg_real *tg_reals(int i) { return (tg_real *)tg_bound_argument(i)->data; }
TG_INLINE const int32_t *tg_entries(int i) { return (const int32_t *)tg_bound_argument(i)->data; }
TG_INLINE int tg_layers(int i) { return (int)tg_bound_argument(i)->layers; }

/* A thread for each argument follows its pointers, so the block waits for those loads only once. */
TG_INLINE void tg_bind(tg_launch launch, int count, const int64_t *strides) {
  const int64_t block = launch.first + blockIdx.x;
  for (int i = (int)threadIdx.x; i < count; i += TG_THREADS) {
    const tg_segment *segment = launch.segments;
    while (block >= segment->end) segment++;
    tg_bound bound = {segment->arguments[i], 0};
    __builtin_assume(__isGlobal(bound.data));
    const tg_list *list = (const tg_list *)bound.data;
    if (strides[i] >= 0) {
      bound.data = (char *)bound.data + block * strides[i];
    } else if (list->first != NULL) {
      __builtin_assume(__isGlobal(list->first));
      __builtin_assume(__isGlobal(list->entries));
      bound.layers = list->first[block + 1] - list->first[block];
      bound.data = (char *)list->entries - list->first[block] * strides[i];
    }
    *tg_bound_argument(i) = bound;
  }
}

/* This thread's number, counted from the one that starts a stage. */
TG_INLINE unsigned tg_thread(unsigned first) { return (threadIdx.x - first) % TG_THREADS; }

/* A warp moves a group of entries of each of four records, so that it uses whole sectors of the pool. */
TG_INLINE int tg_record_lane(unsigned item) {
  return (int)(item % 4 + item / (4 * TG_RECORD_GROUP) % (TG_LANES / 4) * 4);
}
TG_INLINE int tg_record_entry(unsigned item) {
  return (int)(item / 4 % TG_RECORD_GROUP + item / (TG_LANES * TG_RECORD_GROUP) * TG_RECORD_GROUP);
}

TG_INLINE tg_real tg_multiply_add(tg_real a, tg_real b, tg_real c) { return TG_MATH(fma)(a, b, c); }
