/* Takes the place of device_cuda.c in a build without CUDA. */
#include "solver/device.h"

const device_ops *const device_gpu = NULL;
