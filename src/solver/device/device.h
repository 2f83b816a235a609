/* Where the kernels run: this process's CPU threads, or a GPU. The solver sees nothing else of either.
 *
 * Data is built on the host and then *placed*; its *resident* address is the one that kernels use, which on a CPU is
 * the host's own. Work comes in batches of ticks. All that changes from tick to tick is in a staging buffer, so two
 * batches with the same clusters due are the very same launches, and a GPU can replay them from a graph. */
#pragma once

#include "solver/material.h"

#include <tensorgen/cuda.h>

enum { MAX_BATCH_TICKS = 64, BATCH_SLOTS = 2 };

/* The steps that a handover adds to a batch: the border's blocks, packing and unpacking. */
enum { HANDOVER_STEPS = 3, MAX_BATCH_STEPS = MAX_BATCH_TICKS + HANDOVER_STEPS };

/* A range of blocks of one kind. Its pointers are resident ones, but for `layers`. */
typedef struct launch {
  const tg_kernel *kernel;
  const tg_segment *segments;
  int64_t first, blocks;
  void *scratch; /* This and `layers` are for an unfused GPU kernel. */
  const int64_t *layers;
} launch;

/* The host fills or reads one slot while the device works on the other. */
typedef struct staging {
  char *host[BATCH_SLOTS], *resident[BATCH_SLOTS];
} staging;

typedef struct byte_range {
  char *host, *resident;
  size_t bytes;
} byte_range;

/* An exchange with other ranks, which the middle steps of a batch hide. After the leading steps the device brings
 * `out` to the host and calls `begin`. Before the trailing ones it calls `end` and takes `in`. It makes all three calls
 * within `submit`, on the caller's thread, and may `poll` between the two. */
typedef struct handover {
  int copy_count; /* Each way. 0 where the messages are resident. */
  const byte_range *out, *in;
  status (*begin)(void *context, error *err);
  void (*poll)(void *context);
  status (*end)(void *context, error *err);
  void *context;
  bool blocking; /* The middle steps wait for `end`, and so hide nothing. */
} handover;

/* Copies `in`, runs the steps in order, and copies `out` back. The launches of one step are independent. */
typedef struct batch {
  int slot, steps;
  launch launches[MAX_BATCH_STEPS][CELL_KINDS];
  const handover *handover; /* Or NULL. */
  int leading, trailing;    /* The steps before the handover begins, and after it ends. */
  const staging *in, *out;
  size_t in_bytes, out_bytes;
} batch;

/* Tells a card from all others, on any machine and under any number. */
typedef struct card_id {
  char bytes[16];
} card_id;

typedef struct device device;

typedef struct device_ops {
  int batch_ticks; /* The most that are worth putting in one batch. */
  bool is_host;

  /* NULL for a CPU. A kernel is prepared after `open`, and before its first launch. */
  tg_card_state (*find_card)(tg_card *out, tg_error *why_not);
  bool (*prepare)(const tg_kernel *k, tg_error *err);

  /* `close` frees all that was placed or staged, and accepts NULL. Close it after a failed `open` too. */
  status (*open)(const problem *p, device **out, error *err);
  void (*close)(device *d);
  card_id (*card)(const device *d); /* Zeros for a CPU. */

  /* Call these before placing anything. `room` gives the bytes that this rank can place. `require` fails with
   * BAD_INPUT, and both sizes, if that is less than this much. */
  status (*room)(device *d, double *bytes, error *err);
  status (*require)(device *d, double bytes, error *err);

  /* With `copy` the resident data start as the host's; otherwise the host's are zero, and so are they. The host's
   * must outlive the device. */
  status (*place)(device *d, void *host, size_t bytes, bool copy, void **resident, error *err);
  status (*stage)(device *d, size_t bytes, staging *out, error *err);

  /* Both wait for all the work submitted. `host` need not be what was placed. */
  status (*send)(device *d, void *resident, const void *host, size_t bytes, error *err);
  status (*fetch)(device *d, void *host, const void *resident, size_t bytes, error *err);

  /* `submit` may return before the work is done. The batch's slot is the device's until `wait` returns. */
  status (*submit)(device *d, const batch *b, error *err);
  status (*wait)(device *d, int slot, error *err);
} device_ops;

extern const device_ops device_host;
extern const device_ops *const device_gpu; /* NULL in a build without CUDA. */
