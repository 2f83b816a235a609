#include "driver.h"

#include <cuda_runtime_api.h>

/* What is wrong with a machine whose driver answers like this. */
static const char *driver_trouble(cudaError_t result) {
  switch (result) {
  case cudaErrorInsufficientDriver:
    return "the NVIDIA driver is older than the CUDA that built this program; update it, or build with the CUDA that "
           "nvidia-smi names";
  case cudaErrorSystemNotReady:
    return "the GPUs are not ready; on a node with NVSwitch, start the service nvidia-fabricmanager";
  case cudaErrorSystemDriverMismatch:
    return "the NVIDIA driver's library and its kernel module are of different versions; reboot after an update, and "
           "keep other copies of libcuda off LD_LIBRARY_PATH";
  case cudaErrorCompatNotSupportedOnDevice:
    return "CUDA's forward compatibility does not cover this card; update the driver, or keep cuda/compat off "
           "LD_LIBRARY_PATH";
  default: return NULL;
  }
}

/* No driver at all gives the same error as an old one. */
static bool has_no_driver(cudaError_t result) {
  int version = 0;
  const bool suspect = result == cudaErrorInsufficientDriver || result == cudaErrorStubLibrary;
  return suspect && (cudaDriverGetVersion(&version) != cudaSuccess || version == 0);
}

tg_card_state tg_ask_driver(tg_error *why_not) {
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result == cudaSuccess && count > 0) return TG_CARD_READY;
  if (result == cudaSuccess || result == cudaErrorNoDevice)
    return tg_explain(TG_CARD_ABSENT, "no NVIDIA GPU is visible", why_not);
  if (has_no_driver(result)) return tg_explain(TG_CARD_ABSENT, "this machine has no NVIDIA driver", why_not);
  if (driver_trouble(result) != NULL) return tg_explain(TG_CARD_UNUSABLE, driver_trouble(result), why_not);
  snprintf(why_not->message, sizeof why_not->message, "the NVIDIA driver fails with '%s'; see what nvidia-smi says",
           cudaGetErrorString(result));
  return TG_CARD_UNUSABLE;
}
