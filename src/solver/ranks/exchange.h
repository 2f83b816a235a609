/* Carries slots between ranks while they step. Each rank has its own copy of the ring of a face that it shares. What a
 * cell writes there at a tick goes to the same places in the other copy, which no cell touches during that tick.
 *
 * One rank alone has links only if it is its own neighbour (see loopback.h): two, of which each feeds the other. */
#pragma once

#include "comm/alarm.h"
#include "comm/halo.h"
#include "solver/ranks/halo_plan.h"

typedef struct exchange {
  const domain *domain;
  halo_plan plan[DIRECTIONS];
  staging buffer[DIRECTIONS];     /* Only its first slot is used. */
  link_buffer *links[DIRECTIONS]; /* Each link's part of it. */
  handover handover;
  halo *halo;         /* Without links if NCCL carries the messages. */
  alarm_line *alarm;  /* Only if it does. */
  bool alarmed;       /* This rank has stopped because a neighbour has. */
  error why_not_nccl; /* Empty, unless GPU_TRANSFER_AUTO has found that it cannot be used. */

  int64_t period;    /* Slots cross at the multiples of this tick; 0 if they never do. */
  int64_t next_tick; /* The next of those whose exchange by MPI has not begun. */
  bool backwards;    /* Ticks fall, and each message goes from its receiver to its sender. */
  bool under_way;
  int64_t bytes_sent;
  double wait_seconds;
} exchange;

/* Collective. Adds to the domain's store, and borrows it. `out` must not move. Free it after a failure too, and before
 * the domain. */
status exchange_create(domain *d, int ranks_per_card, exchange *out, error *err);

static inline bool exchange_is_by_nccl(const exchange *e) { return e->handover.transfer == GPU_TRANSFER_NCCL; }

static inline bool exchange_is_due(const exchange *e, int64_t tick) { return e->period > 0 && tick % e->period == 0; }

/* Makes the next exchange the first at or after a tick, or backwards the last before it. */
void exchange_seek(exchange *e, int64_t tick, bool backwards);

/* For a batch that sends when that many clusters are due. Counts the bytes. */
const handover *exchange_prepare(exchange *e, int due);

/* Collective, as comm_agree. No neighbour of a rank that has failed waits for ever, or records a wrong sample that
 * looks right: by MPI that rank first sends NaN as far as `tick`, and by NCCL it raises the alarm. */
status exchange_settle(exchange *e, status st, int64_t tick, error *err);

void exchange_free(exchange *e); /* Accepts a zeroed value. */
