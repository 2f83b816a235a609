/* A stack of copies of all that a tick changes. Unlike a checkpoint, one can be taken at any tick, and means nothing
 * outside this process. Those at the top are used most often, so a GPU keeps as many of them as it has room for. */
#pragma once

#include "solver/stepping/internal.h"

typedef struct snapshots {
  int64_t count, capacity;
  int64_t on_host; /* The first that many. */
  size_t bytes;    /* Of one, without the sources' state, which is always on the host. */
  int64_t *tick;
  char *host, *resident, *sources;
} snapshots;

size_t snapshots_bytes(const solver *s);

/* Collective, once the solver is on its device. Free it after a failure too. */
status snapshots_create(const solver *s, int64_t capacity, snapshots *out, error *err);

/* Collective. Adds the solver's state, or takes the solver back to the last one. */
status snapshots_push(snapshots *all, const solver *s, error *err);
status snapshots_go_back(const snapshots *all, solver *s, error *err);

void snapshots_free(snapshots *all); /* Accepts a zeroed value. */
