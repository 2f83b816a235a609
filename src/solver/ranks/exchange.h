/* Carries slots between ranks while they step. Each rank has its own copy of the ring of a face that it shares. What a
 * cell writes there at a tick goes to the same places in the other copy, which no cell touches during that tick. */
#pragma once

#include "comm/halo.h"
#include "solver/ranks/manifest.h"

typedef struct exchange {
  const domain *domain;
  manifest manifest[DIRECTIONS];
  staging buffer[DIRECTIONS];     /* Only its first slot is used. */
  byte_range *copies[DIRECTIONS]; /* One for each link. */
  bool direct;                    /* The messages are the resident buffers themselves. */
  halo *halo;
  handover handover;

  int64_t period;    /* Slots cross at the multiples of this tick; 0 if they never do. */
  int64_t next_tick; /* The next of those whose exchange has not begun. */
  bool backwards;    /* Ticks fall, and each message goes from its receiver to its sender. */
  bool under_way;
  int64_t bytes_sent;
  double wait_seconds;
} exchange;

/* Collective. Adds to the domain's store, and borrows it. `out` must not move. Free it after a failure too, and before
 * the domain. */
status exchange_create(domain *d, exchange *out, error *err);

static inline bool exchange_is_due(const exchange *e, int64_t tick) { return e->period > 0 && tick % e->period == 0; }

/* Makes the next exchange the first at or after a tick, or backwards the last before it. */
void exchange_seek(exchange *e, int64_t tick, bool backwards);

/* For the batch that has `next_tick`. */
const handover *exchange_prepare(exchange *e);

/* Collective, as comm_agree. A rank that has failed first goes through its exchanges as far as `tick`, so that no
 * neighbour waits for ever. It sends NaN, so that none records a wrong sample that looks right. */
status exchange_settle(exchange *e, status st, int64_t tick, error *err);

void exchange_free(exchange *e); /* Accepts a zeroed value. */
