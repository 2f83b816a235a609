/* Controls the stand-in for the CUDA runtime: one card, played by the calling thread. It is for tests only, and
 * makes what CUDA leaves open turn out badly:
 *
 * - A block's threads run one after another from barrier to barrier, so a missing barrier changes the result.
 * - Fresh device, pinned and shared memory holds NaN, or a huge number if read as an integer.
 * - The host dies of SIGSEGV if it touches device memory. A kernel fails if it strays from an allocation or from its
 *   shared memory, if its launch's tables are in host memory, or if its threads part ways at a barrier.
 * - What a kernel assumes is checked. Generated kernels assume that each argument is in device memory.
 * - Work runs only when the host waits for it, or for something that depends on it. Streams of high priority fall as
 *   far behind the others as their events allow, in a graph too, or in reverse they run as far ahead.
 * - A wait of CUDA's own for a message of NCCL is refused, since it could last for ever. nccl.c has NCCL's rules.
 *
 * A broken rule is explained on standard error. Unlike CUDA, the stand-in serves one host thread and one capture at
 * a time, and forbids the legacy stream during any capture. It does not check __launch_bounds__. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum standin_machine {
  STANDIN_ONE_CARD,
  STANDIN_NO_DRIVER,
  STANDIN_NO_CARD,
  STANDIN_OLD_DRIVER,
  STANDIN_NO_FABRIC_MANAGER,
  STANDIN_MIXED_DRIVERS
} standin_machine;

/* Whose limits the card has. */
typedef enum standin_card {
  STANDIN_SM_80,
  STANDIN_SM_70,
  STANDIN_SM_86,
  STANDIN_SM_90,
  STANDIN_GFX90A,
  STANDIN_CARDS
} standin_card;

typedef enum standin_nccl_fault {
  STANDIN_NCCL_WORKS,
  STANDIN_NCCL_IS_OLD,
  STANDIN_NCCL_NEVER_JOINS,
  STANDIN_NCCL_IS_SILENT, /* This rank's messages stay where they are, and nothing says so. */
  STANDIN_NCCL_LOSES_PEER /* They stay, and ncclCommGetAsyncError says so. */
} standin_nccl_fault;

typedef struct standin_settings {
  standin_machine machine;
  standin_card card;    /* STANDIN_CARD=sm_86 sets it. */
  int shared_bytes;     /* If not 0, the most for a block, in place of the card's. */
  size_t memory;        /* Of the card, in bytes. */
  bool reverse;         /* The order of threads, blocks and a graph's branches. STANDIN_ORDER=reverse sets it. */
  bool eager;           /* Work runs as soon as it is queued: the other extreme of what a card may do. */
  int64_t failing_call; /* The call that brings `calls` to this fails. If it releases something, it still does. */
  int skipped_barrier;  /* __syncthreads() does nothing on this source line. */
  int64_t skipped_wait; /* The cudaStreamWaitEvent that brings `priority_waits` to this does nothing. */
  int serial_number;    /* In the card's UUID. Ranks with the same one share a card. */
  standin_nccl_fault nccl;
} standin_settings;

typedef struct standin_counts {
  int64_t calls, broken_rules;
  int64_t launches, graph_launches, captures; /* Calls. A captured launch is not counted. */
  int64_t kernels_run, urgent_kernels_run;    /* All, and those with a high priority. */
  int64_t priority_waits;                     /* Calls that make a stream wait for one of another priority. */
  int64_t partial_warps;                      /* Launches whose blocks are no whole number of the card's warps. */
  int64_t nccl_groups_run;
  int64_t waits;  /* Calls that hold the host until the card has done some work. */
  int64_t stalls; /* Those waits after which the card has no work left. */
  int64_t bytes_to_device, bytes_to_host;
} standin_counts;

/* What has been made and not yet released. */
typedef struct standin_holdings {
  int64_t allocations, handles; /* Device and pinned memory; streams, events and graphs. */
  size_t device_bytes;
} standin_holdings;

/* A test may change the first two at any time. */
extern standin_settings standin;
extern standin_counts standin_count;
extern standin_holdings standin_held;

/* Gives the source lines of up to `room` barriers reached since the last call, in order of first arrival. */
int standin_take_barriers(int *lines, int room);
