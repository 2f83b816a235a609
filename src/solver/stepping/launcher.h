/* Sends batches of ticks to the device, and hands what comes back to the terms one batch behind, so that the device
 * never waits for the host. forwards.h and adjoint/backwards.h plan the batches. */
#pragma once

#include "solver/ranks/exchange.h"
#include "solver/stepping/streams.h"
#include "solver/stepping/tape.h"

/* One kernel's arguments, as the device sees them. */
typedef struct binding {
  void **arguments;    /* For one phase after another. */
  int64_t *layers;     /* Of each list, the most in a block. */
  int pool[MAX_TERMS]; /* The position of each stream's pool, or -1. */
  int list[MAX_TERMS]; /* That of its list, if the kernel reads its input. */
  int rare[MAX_TERMS]; /* By term: that of its list, if its period is above 1. */
  int probed, tick;    /* Those of the probes' pool, and of the tick's number. */
} binding;

/* A batch that has been submitted and not yet collected. */
typedef struct pending_batch {
  int64_t first_tick;
  int ticks; /* 0 if there is none. */
  sense way;
  bool has_output;     /* For the streams. */
  bool corrects_first; /* A step ends at its first tick, as at all the others. */
} pending_batch;

typedef struct launcher {
  domain *domain;
  exchange *exchange;
  streams streams;
  const tape *tape; /* An adjoint run sets this and `repeats`. */
  bool repeats;     /* The ticks have been run forwards before, so their output is dropped. */

  int phases, batch_ticks, slot;
  binding bindings[ALL_SETS][KERNEL_ROLES];
  void *scratch[ALL_SETS][ZONES];
  const tg_argument *tick_shape;
  staging in, out;
  batch *next; /* The one that is being planned. */
  pending_batch pending[BATCH_SLOTS];
} launcher;

/* Collective, but may fail on some ranks only. Places the domain's store, which must be complete, on its device.
 * Borrows both. Free it after a failure too. */
status launcher_create(domain *d, exchange *e, launcher *out, error *err);

/* A multiple of every batch's length. Unlike `batch_ticks`, it does not depend on this rank's part. */
int launcher_longest_batch(const launcher *l);

/* The length of the next batch: at most `ticks`, and such that few different batches ever occur. It begins at
 * `tick`, or backwards it ends there. */
int launcher_batch_length(const launcher *l, int64_t tick, int64_t ticks);

/* Of each cluster. The kernels for messages have elements of their own, and no zones. */
const int64_t *launcher_first_blocks(const launcher *l, const element_set *set, kernel_role role, zone z);

/* What a launch takes of the staging buffer: a segment and a table of arguments for each cluster. */
size_t launcher_table_bytes(const tg_kernel *k, int due);

/* Readies an empty batch, and submits it once it has its steps. */
batch *launcher_begin(const launcher *l);
status launcher_submit(launcher *l, const batch *b, pending_batch ticks, error *err);

/* Waits for the device, and hands over all output so far. */
status launcher_finish(launcher *l, error *err);

void launcher_free(launcher *l); /* Accepts a zeroed value. */
