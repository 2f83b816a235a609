/* A stack of copies, in the host's memory, of all that a tick changes. Unlike a checkpoint, one can be taken at any
 * tick, and means nothing outside this process. */
#pragma once

#include "solver/stepping/internal.h"

typedef struct snapshots {
  int64_t count, capacity;
  size_t bytes; /* Of one. */
  int64_t *tick;
  char *data;
} snapshots;

size_t snapshots_bytes(const solver *s);

/* Free it after a failure too. */
status snapshots_create(const solver *s, int64_t capacity, snapshots *out, error *err);

/* Collective. Adds the solver's state, or takes the solver back to the last one. */
status snapshots_push(snapshots *all, const solver *s, error *err);
status snapshots_go_back(const snapshots *all, solver *s, error *err);

void snapshots_free(snapshots *all); /* Accepts a zeroed value. */
