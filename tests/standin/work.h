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

/* Work that waits for other processes, and holds up its stream meanwhile. Its maker owns it. */
typedef struct task {
  bool (*advance)(struct task *t); /* Does not wait, and says whether it is done. */
  bool aborted;                    /* It is then passed over. */
  int graphs;                      /* Those that hold it, executable or not. */
} task;

typedef struct work {
  enum { WORK_WAIT, WORK_COPY, WORK_KERNEL, WORK_TASK } kind;
  bool urgent; /* It has a high priority. */
  union {
    mark wait;
    copy_work copy;
    kernel_work kernel;
    task *task;
  };
} work;

/* These leave device memory open. */
void copy_run(const copy_work *c);
void kernel_run(const kernel_work *k);
