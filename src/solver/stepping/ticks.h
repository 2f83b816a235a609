/* The steps that a tick adds to a batch: which blocks run, and on which arguments.
 *
 * At a tick at which slots cross to other ranks, the border's blocks run first, and the interior hides the exchange up
 * to the next such tick. By MPI that is only ever a batch's first. A batch backwards is the mirror image. */
#pragma once

#include "solver/stepping/launcher.h"

/* What the steps of one tick have in common. */
typedef struct tick_plan {
  int64_t tick;
  int due;
  unsigned with_input;    /* See streams_with_input. */
  void *pools[MAX_TERMS]; /* Of each stream, in the resident staging buffers. */
  void *probed, *number;  /* Likewise. The second is the tick, as a real. */
} tick_plan;

/* The cells of one tick are independent, and need only those of the tick before. These are the steps with which that
 * ended in each zone. No interior cell touches what a message brings, so none waits for one. */
typedef struct tick_ends {
  int border, interior;
} tick_ends;

tick_plan tick_begin(const launcher *l, int64_t tick);

/* Gives the streams their places in the batch, and lets the terms fill those that flow in. */
void tick_add_streams(const launcher *l, batch *b, sense way, tick_plan *now);

/* Puts the tick in the batch, for the kernels that correct. */
void tick_add_number(const launcher *l, batch *b, tick_plan *now);

/* Runs a kernel of every set on the due clusters of a zone, after a step of the other zone or NO_STEP. Returns the
 * step's number. */
int tick_add_launches(const launcher *l, batch *b, kernel_role role, zone z, int after, const tick_plan *now);

/* Ends the step of the due faces that have a state, and converts the slots that due cells will read from other orders.
 * That comes after a step of the border or NO_STEP. Those of both zones run together, in the interior's sequence.
 * Returns the step's number. */
int tick_add_faces(const launcher *l, batch *b, kernel_role role, int after, tick_plan *now);

static inline bool tick_has_faces(const launcher *l) {
  return l->domain->faces.sets.count + l->domain->conversions.count > 0;
}

void tick_add_send(const launcher *l, batch *b, const tick_plan *now);
void tick_add_receive(batch *b, const tick_plan *now);

/* Whether a tick is the last of first..end before the next exchange, and the exchange before it is among them too. If
 * so, gives that one's tick. */
bool tick_closes_exchange(const launcher *l, int64_t tick, int64_t first, int64_t end, int64_t *sent);
