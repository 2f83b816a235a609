/* What every call of the stand-in goes through: the machine's state, and errors. */
#pragma once

#include "cuda_runtime_api.h"
#include "standin.h"

typedef struct card_limits {
  const char *name;
  int major, minor, multiprocessors, warp;
  int default_shared, most_shared; /* Bytes for a block, before and after its kernel opts in. */
} card_limits;

const card_limits *device_limits(void);
int device_most_shared(void);

/* Starts a call. Gives the error that it must return at once, if any. */
cudaError_t device_enter(void);

/* Keeps an error for cudaGetLastError, and returns it. */
cudaError_t device_fail(cudaError_t error);

/* The same for a broken rule. Like any failure, it spoils a capture under way. */
cudaError_t device_refuse(cudaError_t error, const char *why);

/* For a rule broken by queued work. No more work runs, and every later call fails. */
void device_fault(cudaError_t error, const char *why);
cudaError_t device_health(void);

/* Zeroed memory for the stand-in's own records. Aborts if there is none. */
void *device_record(size_t bytes);

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                                      \
  do {                                                                                                                 \
    const cudaError_t failure = (call);                                                                                \
    if (failure != cudaSuccess) return failure;                                                                        \
  } while (0)
