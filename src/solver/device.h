/* Where the kernels run: this process's CPU threads, or a GPU. The solver sees nothing else of either.
 *
 * Data is built on the host and then *placed*; its *resident* address is the one that kernels use, which on a CPU is
 * the host's own. Work comes in batches of ticks. All that changes from tick to tick is in a staging buffer, so two
 * batches with the same clusters due are the very same launches, and a GPU can replay them from a graph. */
#pragma once

#include "solver/material.h"

#include <tensorgen/launch.h>
#include <tensorgen/runtime.h>

enum { MAX_BATCH_TICKS = 64, BATCH_SLOTS = 2 };

/* The first `blocks` blocks of one kind of cell. Its pointers are resident ones, but for `layers`. */
typedef struct launch {
  const tg_kernel *kernel;
  const tg_segment *segments;
  int64_t blocks;
  void *scratch;         /* These two are for */
  const int64_t *layers; /* an unfused kernel. */
} launch;

/* The host fills or reads one slot while the device works on the other. */
typedef struct staging {
  char *host[BATCH_SLOTS], *resident[BATCH_SLOTS];
} staging;

/* Copies `in`, runs the ticks in order, and copies `out` back. The launches of one tick are independent. */
typedef struct batch {
  int slot, ticks;
  launch launches[MAX_BATCH_TICKS][CELL_KINDS];
  const staging *in, *out;
  size_t in_bytes, out_bytes;
} batch;

typedef struct device device;

typedef struct device_ops {
  int batch_ticks; /* The most that are worth putting in one batch. */
  bool is_host;

  /* `close` frees all that was placed or staged, and accepts NULL. Close it after a failed `open` too. */
  status (*open)(const tg_program *waves, bool graphs, device **out, error *err);
  void (*close)(device *d);

  /* Fails with BAD_INPUT, and both sizes, if this much does not fit. Call it before placing anything. */
  status (*require)(device *d, double bytes, error *err);

  /* With `copy` the resident data start as the host's; otherwise the host's are zero, and so are they. The host's
   * must outlive the device. */
  status (*place)(device *d, void *host, size_t bytes, bool copy, void **resident, error *err);
  status (*stage)(device *d, size_t bytes, staging *out, error *err);

  /* Both wait for all the work submitted. */
  status (*send)(device *d, void *resident, const void *host, size_t bytes, error *err);
  status (*fetch)(device *d, void *host, const void *resident, size_t bytes, error *err);

  /* `submit` may return before the work is done. The batch's slot is the device's until `wait` returns. */
  status (*submit)(device *d, const batch *b, error *err);
  status (*wait)(device *d, int slot, error *err);
} device_ops;

extern const device_ops device_host;
extern const device_ops *const device_gpu; /* NULL in a build without CUDA. */
