/* What the passes need to know of the machine that will run a kernel. */
#pragma once

typedef enum machine_kind {
  MACHINE_PLAIN,      /* The reference back end. */
  MACHINE_VECTOR,     /* A CPU core, with an element in each lane. */
  MACHINE_LIBRARY,    /* The same, with a library for products with constants. */
  MACHINE_GPU,        /* A block of threads shares the iterations of each stage, and its temporaries. */
  MACHINE_GPU_UNFUSED /* Each operation is a launch, and temporaries are in device memory. */
} machine_kind;

typedef struct machine {
  machine_kind kind;
  int lanes, real_bytes;
} machine;

enum {
  GPU_THREADS = 128,
  GPU_WARP = 32,
  SECTOR_BYTES = 32,    /* The least that device memory delivers. */
  GPU_BANK_BYTES = 128, /* What shared memory delivers at once. */
  /* Shared memory of a block, on sm_80: the most, and the most for two blocks to be resident. */
  GPU_SHARED_LIMIT = 163 << 10,
  GPU_SHARED_GOAL = 80 << 10
};
