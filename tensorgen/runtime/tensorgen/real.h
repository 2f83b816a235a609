/* What all generated code starts from. It defines TG_REAL_BYTES first. */
#pragma once

#include "tensorgen/runtime.h"

#include <math.h>
#include <string.h>

#if TG_REAL_BYTES == 8
typedef double tg_real;
typedef int64_t tg_bits;
#define TG_MATH(name) name
#else
typedef float tg_real;
typedef int32_t tg_bits;
#define TG_MATH(name) name##f
#endif

#define TG_UNUSED __attribute__((unused))

#ifdef TG_GPU
typedef int tg_index;
#define TG_INLINE static __device__ __forceinline__ TG_UNUSED
#define TG_STAGE static __device__ __noinline__
#define TG_CONSTANT __device__
#ifdef __cplusplus
#define TG_ONE_AT_A_TIME _Pragma("unroll 1")
#else
#define TG_ONE_AT_A_TIME
#endif
#else
typedef ptrdiff_t tg_index;
#define TG_INLINE static inline __attribute__((always_inline))
#define TG_CONSTANT
/* A stage stays one piece of code, however many calls it has. */
#if defined(__clang__)
#define TG_STAGE static __attribute__((noinline))
#else
#define TG_STAGE static __attribute__((noipa))
#endif
#endif
