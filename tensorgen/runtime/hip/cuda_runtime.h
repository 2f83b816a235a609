/* The words of CUDA's device code, for hipcc. */
#pragma once

#include <hip/hip_runtime.h>

/* HIP's second number is the waves on each of a compute unit's four SIMDs, where CUDA's is the blocks on the unit. */
#undef __launch_bounds__
#define __launch_bounds__(threads, blocks)                                                                             \
  __attribute__((amdgpu_flat_work_group_size(threads, threads),                                                        \
                 amdgpu_waves_per_eu(((threads) * (blocks) + 255) / 256)))

/* Only ever assumed, and of no use to hipcc: see TG_GLOBAL. */
#define __isGlobal(pointer) true
