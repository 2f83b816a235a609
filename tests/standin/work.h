/* One piece of work for the card, with all its arguments, as streams and graphs hold it. */
#pragma once

#include "device.h"
#include "tensorgen/launch.h"

/* The point at which a stream has done its first `count` pieces of work. */
typedef struct mark {
  cudaStream_t stream;
  int64_t count;
} mark;

typedef struct kernel_work {
  void (*function)(tg_launch);
  tg_launch launch;
  unsigned blocks, threads;
  size_t shared_bytes;
} kernel_work;

typedef struct copy_work {
  void *to;
  const void *from; /* NULL to fill with `value`. */
  size_t bytes;
  int value;
  void *staging; /* Owned: a copy of pageable memory, made by the call. */
} copy_work;

typedef struct work {
  enum { WORK_WAIT, WORK_COPY, WORK_KERNEL } kind;
  union {
    mark wait;
    copy_work copy;
    kernel_work kernel;
  };
} work;

/* These leave device memory open. */
void copy_run(const copy_work *c);
void kernel_run(const kernel_work *k);
