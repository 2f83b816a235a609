/* What each message between ranks carries. Nothing is listed by hand: the kernels' access descriptors say which
 * records a cell writes, and those that a neighbour mirrors (see store.h) are sent. The sender tells the receiver.
 *
 * A link's buffer is ordered by the cluster that writes, so the message of a tick is a prefix of it. */
#pragma once

#include "solver/domain/domain.h"

typedef enum direction { OUTGOING, INCOMING, DIRECTIONS } direction;

/* Of one direction. All its links lie in one buffer. */
typedef struct halo_plan {
  size_t buffer_bytes;
  size_t *start; /* Of each link. */

  /* For each link, the length of its message when 1, 2, ... clusters are due. */
  size_t (*bytes)[LTS_MAX_CLUSTERS];

  /* The elements of the kernels that pack or unpack are sorted by cluster too. */
  int64_t first_block[MAX_SETS][LTS_MAX_CLUSTERS + 1];
} halo_plan;

/* Collective. Adds those kernels' maps to the store. Free both after a failure too. */
status halo_plans_create(domain *d, halo_plan out[DIRECTIONS], error *err);
void halo_plan_free(halo_plan *m); /* Accepts a zeroed value. */
