/* The words of CUDA's device code, for hipcc. */
#pragma once

#include <hip/hip_runtime.h>

/* HIP's second number is the waves on each of a compute unit's four SIMDs, where CUDA's is the blocks on the unit. */
#undef __launch_bounds__
#define __launch_bounds__(threads, blocks)                                                                             \
  __attribute__((amdgpu_flat_work_group_size(threads, threads),                                                        \
                 amdgpu_waves_per_eu(((threads) * (blocks) + 255) / 256)))

/* Where this is assumed, the compiler can use global loads, which unlike flat ones do not hold up shared memory's. */
#ifdef __HIP_DEVICE_COMPILE__
#define TG_FLAT(pointer) ((const __attribute__((address_space(0))) void *)(pointer))
#define __isGlobal(pointer)                                                                                            \
  (!__builtin_amdgcn_is_shared(TG_FLAT(pointer)) & !__builtin_amdgcn_is_private(TG_FLAT(pointer)))
#else
#define __isGlobal(pointer) true
#endif
