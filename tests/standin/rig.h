/* A small problem for the stand-in's own tests: COUNT doubles on the device, and the same in pinned memory. */
#pragma once

#include "cuda_runtime.h"
#include "standin.h"
#include "tensorgen/launch.h"

#include <criterion/criterion.h>

#define OK(call) cr_assert_eq(call, cudaSuccess)

enum { THREADS = 8, BLOCKS = 3, COUNT = THREADS * BLOCKS, BYTES = COUNT * sizeof(double) };

/* Value i starts as i. */
extern struct rig {
  double *device, *pinned;
  void **table;
  tg_segment *segment;
  tg_launch launch;
  cudaStream_t stream, other;
  cudaEvent_t event;
} rig;

/* Also hides standard error, and zeroes the counts. */
void rig_up(void);

void rig_upload(void *to, const void *from, size_t bytes);
cudaError_t rig_launch(void (*kernel)(tg_launch), cudaStream_t stream);

/* Launches the kernel and waits for it. */
cudaError_t rig_run(void (*kernel)(tg_launch));

/* After all the work in rig.stream. */
double rig_value(int i);

static inline double *values_of(tg_launch launch) { return launch.segments->arguments[0]; }
static inline double *my_value(tg_launch launch) { return values_of(launch) + blockIdx.x * THREADS + threadIdx.x; }

/* Two kernels that do not commute. The first adds 1 + launch.stage. */
void add(tg_launch launch);
void triple(tg_launch launch);
