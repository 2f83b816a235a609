/* A time before which no wave from a box can be at a point.
 *
 * It is the first arrival in a stack of flat layers that is nowhere slower than the mesh. Unlike a path along the
 * cells' edges, that is a true bound for any mesh and any medium, and it needs no exchange between ranks but a few
 * numbers. */
#pragma once

#include "comm/comm.h"
#include "mesh/geometry.h"

enum { MAX_ENVELOPE_LEVELS = 48 };

typedef struct envelope_level {
  double speed, low, high;
} envelope_level;

/* The levels' speeds fall, and each holds the heights of those before it. At any height the speed is that of the first
 * level there. */
typedef struct envelope {
  int count;
  envelope_level level[MAX_ENVELOPE_LEVELS];
} envelope;

/* Collective. `speed` has that of the fastest wave in each cell. */
envelope envelope_of(const comm *ranks, const mesh *m, const double *speed);

double envelope_first_arrival(const envelope *e, const bounds *origin, const double position[3]);
