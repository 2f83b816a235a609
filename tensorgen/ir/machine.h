/* What the passes need to know of the machine that will run a kernel. */
#pragma once

#include <stdbool.h>

typedef enum machine_kind {
  MACHINE_PLAIN,      /* The reference back end. */
  MACHINE_VECTOR,     /* A CPU core, with an element in each lane. */
  MACHINE_LIBRARY,    /* The same, with a library for products with constants. */
  MACHINE_GPU,        /* A block of threads shares the iterations of each stage, and its temporaries. */
  MACHINE_GPU_UNFUSED /* Each operation is a launch, and temporaries are in device memory. */
} machine_kind;

/* A family of GPUs. A *unit* is NVIDIA's multiprocessor, or AMD's compute unit. */
typedef struct gpu_model {
  const char *name;
  int warp, bank_bytes;                /* The threads that run as one, and what shared memory gives them at once. */
  int block_shared, unit_shared;       /* The most shared memory of a block, and that of a unit, in bytes. */
  int reserved_shared, unit_registers; /* What the driver adds to each block; registers of 32 bits. */
  bool fetches_ahead;                  /* It can prefetch, and copy to shared memory in the background. */
} gpu_model;

/* How a kernel is put on a GPU. None of it changes a bit of the results. emit/tuning.c says what each does. */
typedef struct gpu_tuning {
  int threads, resident; /* `resident` is 0 to leave it to tensorgen. */
  int width;             /* The lanes that one block of threads takes. */
  int prefetch, async, hold, interleave, merge, inlines;
} gpu_tuning;

typedef struct machine {
  machine_kind kind;
  int lanes, real_bytes;
  const gpu_model *gpu;
  gpu_tuning tuning;
} machine;

enum {
  MAX_GPU_LANES = 32,
  DEFAULT_THREADS = 128,
  SECTOR_BYTES = 32 /* The least that device memory delivers. */
};
