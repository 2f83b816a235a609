/* A stack of copies of all that a tick changes. Unlike a checkpoint, one can be taken at any tick, and means nothing
 * outside this process. Those at the top are used most often, so a GPU keeps as many of them as it has room for. */
#pragma once

#include "solver/stepping/internal.h"

typedef struct saved_states {
  int64_t count, capacity;
  int64_t on_host; /* The first that many. */
  size_t bytes;    /* Of one, without the streams' state, which is always on the host. */
  int64_t *tick;
  char *host, *resident, *streams;
} saved_states;

size_t saved_states_bytes(const solver *s);

/* Collective, once the solver is on its device. Free it after a failure too. */
status saved_states_create(const solver *s, int64_t capacity, saved_states *out, error *err);

/* Collective. Adds the solver's state, or takes the solver back to the last one. */
status saved_states_push(saved_states *all, const solver *s, error *err);
status saved_states_go_back(const saved_states *all, solver *s, error *err);

void saved_states_free(saved_states *all); /* Accepts a zeroed value. */
