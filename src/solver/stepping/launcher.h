/* Turns ticks into batches for the device: which blocks run, on which arguments, with what from the sources. It hands
 * what comes back to the receivers, one batch behind, so that the device never waits for the host.
 *
 * At a tick at which slots cross to other ranks, the border's blocks run first, and the interior hides the exchange up
 * to the next such tick. By MPI that is only ever a batch's first. A batch backwards is the mirror image. */
#pragma once

#include "solver/lists/receivers.h"
#include "solver/ranks/exchange.h"
#include "solver/stepping/feedback.h"
#include "solver/stepping/tape.h"

/* One kernel's arguments, as the device sees them. */
typedef struct binding {
  void **arguments; /* For one phase after another. */
  int64_t *layers;  /* Of each list, the most in a block. */
  int in, out;      /* The positions of the two pools that are in the staging buffers, or -1. */
  int sources;      /* That of their list. */
} binding;

/* A batch that has been submitted and not yet collected. */
typedef struct pending_batch {
  int64_t first_tick;
  int ticks; /* 0 if there is none. */
  kernel_role role;
} pending_batch;

typedef struct launcher {
  domain *domain;
  sources *sources;
  receivers *receivers;
  exchange *exchange;
  const feedback *feedback; /* An adjoint run sets this, `tape` and `repeats`. */
  const tape *tape;
  bool repeats; /* The ticks have been run before, so their samples are dropped. */

  int phases, batch_ticks, slot;
  binding bindings[CELL_KINDS][KERNEL_ROLES];
  void *scratch[CELL_KINDS][ZONES];
  staging in, out;
  pending_batch pending[BATCH_SLOTS];
} launcher;

/* Collective, but may fail on some ranks only. Places the domain's store, which must be complete, on its device.
 * Borrows all four. Free it after a failure too. */
status launcher_create(domain *d, sources *s, receivers *r, exchange *e, launcher *out, error *err);

/* A multiple of every batch's length. Unlike `batch_ticks`, it does not depend on this rank's part. */
int launcher_longest_batch(const launcher *l);

/* The length of the next batch: at most `ticks`, and such that few different batches ever occur. It begins at
 * `tick`, or backwards it ends there. */
int launcher_batch_length(const launcher *l, int64_t tick, int64_t ticks);

/* Submits that many ticks from `tick` on. KERNEL_PREDICT is for the first only, and the rest then update.
 * KERNEL_REVERSE takes them from the last to the first. */
status launcher_submit(launcher *l, kernel_role role, int64_t tick, int ticks, error *err);

/* Waits for the device, and hands over all samples so far. */
status launcher_finish(launcher *l, error *err);

void launcher_free(launcher *l); /* Accepts a zeroed value. */
