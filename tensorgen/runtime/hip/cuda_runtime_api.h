/* The names of CUDA's runtime that our host code uses, for HIP on AMD's cards. This folder takes the place of CUDA's
 * headers, so the same source serves both. */
#pragma once

#include <hip/hip_runtime_api.h>
#include <stdio.h>

#define NCCL_LIBRARY "librccl.so.1"

#define cudaError_t hipError_t
#define cudaSuccess hipSuccess
#define cudaErrorNoDevice hipErrorNoDevice
#define cudaErrorNotReady hipErrorNotReady
#define cudaGetErrorString hipGetErrorString

#define cudaGetDeviceCount hipGetDeviceCount
#define cudaGetDevice hipGetDevice
#define cudaSetDevice hipSetDevice

#define cudaMemGetInfo hipMemGetInfo
#define cudaMalloc hipMalloc
#define cudaFree hipFree
#define cudaMemcpy hipMemcpy
#define cudaMemcpyAsync hipMemcpyAsync
#define cudaMemsetAsync hipMemsetAsync
#define cudaMemcpyKind hipMemcpyKind
#define cudaMemcpyHostToDevice hipMemcpyHostToDevice
#define cudaMemcpyDeviceToHost hipMemcpyDeviceToHost
#define cudaMemcpyDeviceToDevice hipMemcpyDeviceToDevice

#define cudaStream_t hipStream_t
#define cudaStreamNonBlocking hipStreamNonBlocking
#define cudaDeviceGetStreamPriorityRange hipDeviceGetStreamPriorityRange
#define cudaStreamCreateWithFlags hipStreamCreateWithFlags
#define cudaStreamCreateWithPriority hipStreamCreateWithPriority
#define cudaStreamDestroy hipStreamDestroy
#define cudaStreamSynchronize hipStreamSynchronize
#define cudaStreamWaitEvent hipStreamWaitEvent

#define cudaEvent_t hipEvent_t
#define cudaEventDisableTiming hipEventDisableTiming
#define cudaEventCreateWithFlags hipEventCreateWithFlags
#define cudaEventDestroy hipEventDestroy
#define cudaEventQuery hipEventQuery
#define cudaEventRecord hipEventRecord
#define cudaEventSynchronize hipEventSynchronize

#define cudaGraph_t hipGraph_t
#define cudaGraphExec_t hipGraphExec_t
#define cudaStreamCaptureModeThreadLocal hipStreamCaptureModeThreadLocal
#define cudaStreamBeginCapture hipStreamBeginCapture
#define cudaStreamEndCapture hipStreamEndCapture
#define cudaGraphLaunch hipGraphLaunch
#define cudaGraphDestroy hipGraphDestroy
#define cudaGraphExecDestroy hipGraphExecDestroy

#define cudaFuncAttributeMaxDynamicSharedMemorySize hipFuncAttributeMaxDynamicSharedMemorySize
#define cudaFuncSetAttribute hipFuncSetAttribute
#define cudaLaunchKernel hipLaunchKernel

/* The rest have no namesake of the same form. */

#define cudaMallocHost(pointer, bytes) hipHostMalloc(pointer, bytes, hipHostMallocDefault)
#define cudaFreeHost hipHostFree

/* HIP's graphs take no priorities. */
#define cudaGraphInstantiateFlagUseNodePriority 0
#define cudaGraphInstantiate(out, graph, flags) ((void)(flags), hipGraphInstantiate(out, graph, NULL, NULL, 0))

struct cudaDeviceProp {
  char name[256];
  hipUUID uuid;
  int major, minor, multiProcessorCount;
  size_t sharedMemPerBlockOptin;
};

/* A block can have all of a compute unit's shared memory without opting in. */
static inline hipError_t cudaGetDeviceProperties(struct cudaDeviceProp *out, int number) {
  hipDeviceProp_t card;
  hipDevice_t handle = 0;
  hipError_t result = hipGetDeviceProperties(&card, number);
  if (result == hipSuccess) result = hipDeviceGet(&handle, number);
  if (result != hipSuccess) return result;
  snprintf(out->name, sizeof out->name, "%.160s (%.60s)", card.name, card.gcnArchName);
  out->major = card.major;
  out->minor = card.minor;
  out->multiProcessorCount = card.multiProcessorCount;
  out->sharedMemPerBlockOptin = card.sharedMemPerBlock;
  return hipDeviceGetUuid(&out->uuid, handle);
}
