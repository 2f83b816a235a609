/* Launches kernels from the cuda back end, on data that is already on the card. Needs no CUDA header.
 *
 * Nothing checks the maps here: tg_loop_create can do that on the host's copy. Increments through a map are atomic,
 * so their order, and with it the last bits of the sums, can change from run to run. */
#pragma once

#include "tensorgen/launch.h"
#include "tensorgen/runtime.h"

/* An unfused kernel's launches. A region runs to the step numbered `end`, and `list` is the argument that rules it. */
typedef enum tg_step_kind { TG_STEP_LAUNCH, TG_STEP_WHEN, TG_STEP_EACH, TG_STEP_END } tg_step_kind;
typedef struct tg_launch_step {
  tg_step_kind kind;
  int list, end;
} tg_launch_step;

typedef struct tg_device_kernel {
  const void *function;
  int threads, shared_bytes;
  int64_t scratch_bytes; /* Of device memory for each block; 0 if it is fused. */
  int64_t bytes_moved;   /* For an element whose lists are empty. */
  int step_count;        /* 0 if it is fused. */
  const tg_launch_step *steps;
  int halvings; /* A block of elements is cut in two this often, and each part of its lanes gets a block of threads. */
} tg_device_kernel;

typedef struct tg_cuda_call {
  const tg_segment *segments; /* In device memory, with all that they lead to, the tg_list structures too. */
  int64_t first, blocks;
  void *stream; /* A cudaStream_t. */

  /* Only for an unfused kernel. */
  void *scratch;
  const int64_t *layers; /* On the host: for each argument that is a list, the most layers that a block has. */
} tg_cuda_call;

TG_EXTERN const tg_engine tg_cuda_engine;

/* Takes the cudaError_t of a call. Unless it is success, it sets the message and returns false. */
bool tg_cuda_check(int result, const char *call, tg_error *err);
#define TG_CUDA(call, err) tg_cuda_check((int)(call), #call, (err))

typedef struct tg_card {
  char name[128];
  int capability;   /* 90 for sm_90. */
  int shared_bytes; /* The most that a block can have. */
} tg_card;

/* A card is absent if there is no driver, or if the driver shows none. */
typedef enum tg_card_state { TG_CARD_READY, TG_CARD_ABSENT, TG_CARD_UNUSABLE } tg_card_state;

/* Describes the calling thread's device. Unless that is ready, it gives the cause, and the remedy if it knows one. */
tg_card_state tg_cuda_find_card(tg_card *out, tg_error *why_not);

/* Once for each device, before a kernel's first launch and outside any capture. It fails if the kernel does not fit the
 * card, or has no code for it. The second prepares all of a program's kernels. */
bool tg_cuda_prepare_kernel(const tg_kernel *k, tg_error *err);
bool tg_cuda_prepare(const tg_program *p, tg_error *err);

/* Only queues the work, so it may be captured in a graph. */
bool tg_cuda_launch(const tg_kernel *k, const tg_cuda_call *call, tg_error *err);
