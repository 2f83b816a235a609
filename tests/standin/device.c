#include "device.h"

#include "capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

standin_settings standin = {.memory = (size_t)2 << 30};
standin_counts standin_count;
standin_holdings standin_held;

static cudaError_t last_error, fault;

/* From the table of compute capabilities in the CUDA programming guide, and AMD's manuals of the MI200. */
static const card_limits cards[STANDIN_CARDS] = {
    [STANDIN_SM_70] = {"sm_70", 7, 0, 80, 32, 48 << 10, 96 << 10},
    [STANDIN_SM_80] = {"sm_80", 8, 0, 108, 32, 48 << 10, 163 << 10},
    [STANDIN_SM_86] = {"sm_86", 8, 6, 84, 32, 48 << 10, 99 << 10},
    [STANDIN_SM_90] = {"sm_90", 9, 0, 132, 32, 48 << 10, 227 << 10},
    [STANDIN_GFX90A] = {"gfx90a", 9, 0, 104, 64, 64 << 10, 64 << 10},
};

const card_limits *device_limits(void) { return &cards[standin.card]; }

int device_most_shared(void) { return standin.shared_bytes > 0 ? standin.shared_bytes : device_limits()->most_shared; }

__attribute__((constructor)) static void read_order(void) {
  const char *order = getenv("STANDIN_ORDER");
  if (order == NULL || strcmp(order, "forward") == 0) return;
  standin.reverse = strcmp(order, "reverse") == 0;
  if (standin.reverse) return;
  fprintf(stderr, "stand-in: STANDIN_ORDER is '%s'; write forward or reverse\n", order);
  exit(2);
}

__attribute__((constructor)) static void read_card(void) {
  const char *name = getenv("STANDIN_CARD");
  if (name == NULL) return;
  for (standin.card = 0; standin.card < STANDIN_CARDS; standin.card++) {
    if (strcmp(name, device_limits()->name) == 0) return;
  }
  fprintf(stderr, "stand-in: STANDIN_CARD is '%s'; write one of", name);
  for (int i = 0; i < STANDIN_CARDS; i++) fprintf(stderr, " %s", cards[i].name);
  fputc('\n', stderr);
  exit(2);
}

cudaError_t device_fail(cudaError_t error) {
  capture_spoil();
  return last_error = error;
}

cudaError_t device_refuse(cudaError_t error, const char *why) {
  fprintf(stderr, "stand-in: %s\n", why);
  standin_count.broken_rules++;
  return device_fail(error);
}

void device_fault(cudaError_t error, const char *why) {
  if (fault == cudaSuccess) fault = device_refuse(error, why);
}

cudaError_t device_health(void) { return fault; }

cudaError_t device_enter(void) {
  static const cudaError_t answers[] = {[STANDIN_NO_DRIVER] = cudaErrorInsufficientDriver,
                                        [STANDIN_NO_CARD] = cudaErrorNoDevice,
                                        [STANDIN_OLD_DRIVER] = cudaErrorInsufficientDriver,
                                        [STANDIN_NO_FABRIC_MANAGER] = cudaErrorSystemNotReady,
                                        [STANDIN_MIXED_DRIVERS] = cudaErrorSystemDriverMismatch};
  if (++standin_count.calls == standin.failing_call) return device_fail(cudaErrorUnknown);
  if (standin.machine != STANDIN_ONE_CARD) return device_fail(answers[standin.machine]);
  return fault == cudaSuccess ? cudaSuccess : device_fail(fault);
}

void *device_record(size_t bytes) {
  void *record = calloc(1, bytes);
  if (record == NULL) abort();
  return record;
}

cudaError_t cudaDriverGetVersion(int *driverVersion) {
  *driverVersion = standin.machine == STANDIN_OLD_DRIVER ? 11080 : 13000;
  if (standin.machine == STANDIN_NO_DRIVER) *driverVersion = 0;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
  TRY(device_enter());
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
  TRY(device_enter());
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  TRY(device_enter());
  return device == 0 ? cudaSuccess : device_refuse(cudaErrorInvalidDevice, "there is only device 0");
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
  TRY(cudaSetDevice(device));
  const card_limits *card = device_limits();
  *prop = (struct cudaDeviceProp){.name = "CPU stand-in",
                                  .major = card->major,
                                  .minor = card->minor,
                                  .multiProcessorCount = card->multiprocessors,
                                  .warpSize = card->warp,
                                  .sharedMemPerBlockOptin = (size_t)device_most_shared()};
  prop->uuid.bytes[0] = (char)standin.serial_number;
  return cudaSuccess;
}

cudaError_t cudaGetLastError(void) {
  const cudaError_t error = last_error;
  last_error = fault;
  return error;
}

const char *cudaGetErrorString(cudaError_t error) {
  switch (error) {
  case cudaSuccess: return "no error";
  case cudaErrorInvalidValue: return "invalid argument";
  case cudaErrorMemoryAllocation: return "out of memory";
  case cudaErrorInvalidConfiguration: return "invalid shape of launch";
  case cudaErrorStubLibrary: return "the CUDA driver is a stub";
  case cudaErrorInsufficientDriver: return "the CUDA driver is absent or too old";
  case cudaErrorInvalidDeviceFunction: return "invalid kernel";
  case cudaErrorNoDevice: return "there is no CUDA device";
  case cudaErrorInvalidDevice: return "invalid device number";
  case cudaErrorInvalidResourceHandle: return "invalid handle";
  case cudaErrorIllegalState: return "not allowed in this state";
  case cudaErrorNotReady: return "not ready";
  case cudaErrorIllegalAddress: return "illegal memory access";
  case cudaErrorLaunchFailure: return "a kernel failed";
  case cudaErrorNotSupported: return "not supported";
  case cudaErrorSystemNotReady: return "the system is not ready";
  case cudaErrorSystemDriverMismatch: return "the drivers do not match";
  case cudaErrorCompatNotSupportedOnDevice: return "no forward compatibility on this card";
  case cudaErrorStreamCaptureUnsupported: return "not allowed during a capture";
  case cudaErrorStreamCaptureInvalidated: return "an earlier error spoilt the capture";
  case cudaErrorStreamCaptureUnmatched: return "the capture began in another stream";
  case cudaErrorStreamCaptureUnjoined: return "the capture has unjoined work";
  case cudaErrorStreamCaptureIsolation: return "a capture cannot depend on work outside it";
  case cudaErrorStreamCaptureImplicit: return "the legacy stream was used during a capture";
  case cudaErrorCapturedEvent: return "the event was last recorded in a capture";
  case cudaErrorUnknown: break;
  }
  return "unknown error";
}
