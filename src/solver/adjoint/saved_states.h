/* A stack of the solver's states at sync ticks: the cells' unknowns, and the terms' own. Below it lies the state of
 * rest at tick 0. Unlike a checkpoint, one means nothing outside this process. Those at the top are used most often, so
 * a GPU keeps as many of them as it has room for. */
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

/* Collective, once the solver is on its device and still at rest. Free it after a failure too. */
status saved_states_create(const solver *s, int64_t capacity, saved_states *out, error *err);

static inline int64_t saved_states_last_tick(const saved_states *all) {
  return all->count > 0 ? all->tick[all->count - 1] : 0;
}

/* Collective. Adds the solver's state, at a sync tick. */
status saved_states_push(saved_states *all, solver *s, error *err);

/* Collective. Drops the states after a tick, and takes the solver back to the last that is left. */
status saved_states_go_back(saved_states *all, int64_t tick, solver *s, error *err);

void saved_states_free(saved_states *all); /* Accepts a zeroed value. */
