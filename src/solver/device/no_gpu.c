/* Takes the place of cuda*.c in a build without CUDA. */
#include "solver/device/device.h"

const device_ops *const device_gpu = NULL;
