#include "driver.h"

#include <cuda_runtime_api.h>
#include <unistd.h>

static const char kernel_driver[] = "/dev/kfd";

/* HIP finds no device where it may not open the driver, too. */
tg_card_state tg_ask_driver(tg_error *why_not) {
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result == cudaSuccess && count > 0) return TG_CARD_READY;
  if (access(kernel_driver, F_OK) != 0)
    return tg_explain(TG_CARD_ABSENT, "this machine has no AMD GPU driver", why_not);
  if (access(kernel_driver, R_OK | W_OK) != 0)
    return tg_explain(TG_CARD_UNUSABLE, "you may not open /dev/kfd; join the group that owns it, render or video",
                      why_not);
  if (result == cudaSuccess || result == cudaErrorNoDevice)
    return tg_explain(TG_CARD_ABSENT, "no AMD GPU is visible", why_not);
  snprintf(why_not->message, sizeof why_not->message, "the AMD driver fails with '%s'; see what rocminfo says",
           cudaGetErrorString(result));
  return TG_CARD_UNUSABLE;
}
