#include "device.h"

#include "capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

standin_settings standin = {.memory = (size_t)2 << 30};
standin_counts standin_count;
standin_holdings standin_held;

static cudaError_t last_error, fault;

__attribute__((constructor)) static void read_environment(void) {
  const char *order = getenv("STANDIN_ORDER");
  if (order == NULL || strcmp(order, "forward") == 0) return;
  standin.reverse = strcmp(order, "reverse") == 0;
  if (standin.reverse) return;
  fprintf(stderr, "stand-in: STANDIN_ORDER is '%s'; write forward or reverse\n", order);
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
  if (++standin_count.calls == standin.failing_call) return device_fail(cudaErrorUnknown);
  if (standin.machine == STANDIN_NO_DRIVER) return device_fail(cudaErrorInsufficientDriver);
  if (standin.machine == STANDIN_NO_CARD) return device_fail(cudaErrorNoDevice);
  return fault == cudaSuccess ? cudaSuccess : device_fail(fault);
}

void *device_record(size_t bytes) {
  void *record = calloc(1, bytes);
  if (record == NULL) abort();
  return record;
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
  *prop = (struct cudaDeviceProp){.name = "CPU stand-in", .major = 8, .minor = 0, .multiProcessorCount = 108};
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
  case cudaErrorInsufficientDriver: return "the CUDA driver is absent or too old";
  case cudaErrorInvalidDeviceFunction: return "invalid kernel";
  case cudaErrorNoDevice: return "there is no CUDA device";
  case cudaErrorInvalidDevice: return "invalid device number";
  case cudaErrorInvalidResourceHandle: return "invalid handle";
  case cudaErrorIllegalState: return "not allowed in this state";
  case cudaErrorIllegalAddress: return "illegal memory access";
  case cudaErrorLaunchFailure: return "a kernel failed";
  case cudaErrorNotSupported: return "not supported";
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
