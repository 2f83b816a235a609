/* Where the kernels run: this process's CPU threads, or a GPU. The solver sees nothing else of either.
 *
 * Data is built on the host and then *placed*; its *resident* address is the one that kernels use, which on a CPU is
 * the host's own. Work comes in batches of ticks. All that changes from tick to tick is in a staging buffer, so two
 * batches with the same clusters due are the very same launches, and a GPU can replay them from a graph. */
#pragma once

#include "solver/problem.h"

#include <tensorgen/cuda.h>

enum { ORDERS = MAX_ORDER - MIN_ORDER + 1, MAX_SETS = MAX_EQUATIONS * ORDERS, MAX_BATCH_TICKS = 64, BATCH_SLOTS = 2 };

/* A step runs the sets of cells, or those of faces and conversions. */
enum { MAX_STEP_LAUNCHES = MAX_SETS + MAX_FACE_GROUPS };

/* A tick with an exchange has the faces, the border, packing, sending, the interior, receiving and unpacking. */
enum { MAX_TICK_STEPS = 7, MAX_BATCH_STEPS = MAX_BATCH_TICKS * MAX_TICK_STEPS, NO_STEP = -1 };

/* A range of blocks of one element set. Its pointers are resident ones, but for `layers`. */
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

/* What goes to one neighbour, or comes from it. */
typedef struct link_buffer {
  int rank;
  char *host, *resident;
  const size_t *bytes; /* When 1, 2, ... clusters are due. */
} link_buffer;

/* The exchange with other ranks. By NCCL the device moves the messages itself. Otherwise it calls `begin` once they are
 * packed, and `end` before it unpacks them, and may `poll` between the two. It makes all calls on the caller's
 * thread. */
typedef struct handover {
  gpu_transfer transfer; /* Never GPU_TRANSFER_AUTO. With GPU_TRANSFER_HOST the device copies the buffers. */
  int link_count;
  const link_buffer *out, *in;
  status (*begin)(void *context, error *err);
  void (*poll)(void *context);
  status (*end)(void *context, error *err);
  status (*check)(void *context, error *err); /* Fails once it is no use to wait for NCCL. */
  void *context;
  bool blocking;  /* The interior waits for the messages, and so hides nothing. */
  double timeout; /* The seconds after which a wait for NCCL fails. 0 is never. */
} handover;

/* STEP_BORDER has the launches for the border's cells, and those that pack and unpack. The last two have none. */
typedef enum step_kind { STEP_INTERIOR, STEP_BORDER, STEP_SEND, STEP_RECEIVE } step_kind;

/* Its launches are independent. Steps are compared by their batch_step_bytes, so it has no padding. */
typedef struct batch_step {
  int64_t count;
  step_kind kind;
  int after; /* An earlier step that it needs from the other sequence, or NO_STEP. */

  /* The clusters that are due at its tick, and a bit for each stream that has input then. With them, two batches are
   * equal on one rank only if they are on all, as NCCL needs of graphs. */
  int due, with_input;

  launch launches[MAX_STEP_LAUNCHES]; /* Each has blocks. Those from `count` on are not set. */
} batch_step;

static inline size_t batch_step_bytes(const batch_step *s) {
  return offsetof(batch_step, launches) + (size_t)s->count * sizeof(launch);
}

/* Copies `in`, runs the steps, and copies `out` back. The steps are two sequences, the interior's and all the others.
 * A device runs them in the order given, or side by side. */
typedef struct batch {
  int slot, steps;
  batch_step step[MAX_BATCH_STEPS];
  const handover *handover; /* NULL if no step sends. */
  const staging *in, *out;
  size_t in_bytes, out_bytes;
} batch;

/* Like a batch, but its launches run one after another and are never replayed, and it has slots of its own. */
enum { MAX_READING_LAUNCHES = 3 * MAX_SETS };
typedef struct reading {
  int slot, count;
  launch launches[MAX_READING_LAUNCHES];
  const staging *in, *out;
  size_t in_bytes, out_bytes;
} reading;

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

  /* NULL on a CPU. Makes current the card that `open` will take, and leaves any failure for that to report. */
  void (*take_card)(const comm *ranks);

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

  /* On resident places, in turn with all other work. They may return before that is done. */
  status (*copy)(device *d, void *to, const void *from, size_t bytes, error *err);
  status (*clear)(device *d, void *resident, size_t bytes, error *err);

  /* `submit` may return before the work is done. The batch's slot is the device's until `wait` returns. */
  status (*submit)(device *d, const batch *b, error *err);
  status (*wait)(device *d, int slot, error *err);

  /* NULL on a CPU. `connect` is collective: it joins the ranks by NCCL, and borrows the handover. After a failure the
   * device works as before. `disconnect` breaks off what is under way, so the ranks must first have agreed to stop. */
  status (*connect)(device *d, const comm *ranks, const handover *h, error *err);
  void (*disconnect)(device *d);

  /* The same for a reading, which comes after all the work submitted and before all that follows. */
  status (*read)(device *d, const reading *r, error *err);
  status (*wait_for_reading)(device *d, int slot, error *err);
} device_ops;

extern const device_ops device_host;
extern const device_ops *const device_gpu; /* NULL in a build without CUDA. */
