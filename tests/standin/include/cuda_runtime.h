/* The words of CUDA's device code, so that a C compiler can build a generated .cu file for the stand-in. */
#pragma once

#include "cuda_runtime_api.h"

#include <math.h>
#include <stdbool.h>

void standin_barrier(int line);
int standin_barrier_or(int line, int vote);
bool standin_is_global(const void *address);
void standin_assume(bool holds); /* The kernel fails if it does not. */

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA chose these names.
#define __global__
#define __device__
#define __shared__
#define __noinline__ __attribute__((noinline))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(threads, blocks)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __syncthreads() standin_barrier(__LINE__)
#define __syncthreads_or(vote) standin_barrier_or(-__LINE__, vote) /* In a header: no line of the source. */
#define __isGlobal(address) standin_is_global(address)
#define __builtin_assume(condition) standin_assume(condition)
// NOLINTEND(bugprone-reserved-identifier)

extern dim3 threadIdx, blockIdx;

/* Threads change only at barriers, so every addition is atomic. */
static inline float standin_add_float(float *to, float value) {
  const float old = *to;
  *to = old + value;
  return old;
}

static inline double standin_add_double(double *to, double value) {
  const double old = *to;
  *to = old + value;
  return old;
}

#define atomicAdd(to, value) _Generic(*(to), float : standin_add_float, double : standin_add_double)(to, value)

#define atomicCAS(to, expected, wanted) __sync_val_compare_and_swap(to, expected, wanted)
