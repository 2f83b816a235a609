#include "node.h"
#include "standin.h"

#include <cuda_runtime_api.h>

node_state node = {.visible_cards = 1, .current_card = -1};

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
__typeof__(cudaGetDeviceCount) __real_cudaGetDeviceCount;
__typeof__(cudaSetDevice) __real_cudaSetDevice;
__typeof__(cudaGetDeviceProperties) __real_cudaGetDeviceProperties;

cudaError_t __wrap_cudaGetDeviceCount(int *count) {
  const cudaError_t result = __real_cudaGetDeviceCount(count);
  *count = node.visible_cards;
  return result;
}

cudaError_t __wrap_cudaSetDevice(int device) {
  standin.serial_number = node.current_card = node.first_card + device;
  return __real_cudaSetDevice(device < node.visible_cards ? 0 : device);
}

cudaError_t __wrap_cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
  return __real_cudaGetDeviceProperties(prop, device < node.visible_cards ? 0 : device);
}
/* NOLINTEND(bugprone-reserved-identifier) */
