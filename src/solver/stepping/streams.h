/* The terms' streams (see solver/term.h): the pools that lie in the staging buffers, and change at every tick. */
#pragma once

#include "solver/domain/terms.h"

/* Backwards, a stream carries its pool's adjoint, and so flows the other way. */
typedef enum sense { FORWARDS, BACKWARDS } sense;

typedef struct stream {
  active_term *term;
  const element_set *set; /* The first whose kernels have its pool. */
  const tg_argument *shape;
} stream;

typedef struct streams {
  int count;
  stream of[MAX_TERMS];
} streams;

streams streams_of(const domain *d);

/* Whether the host gives it to the kernels. */
static inline bool stream_flows_in(const stream *s, sense way) {
  return (s->shape->mode == TG_READ) == (way == FORWARDS);
}

/* What it takes of a staging buffer when that many clusters are due, and what all do that flow in, or out. */
size_t stream_bytes(const stream *s, int due);
size_t streams_bytes(const streams *all, sense way, bool flowing_in, int due);

/* A bit for each stream that flows in forwards, unless it has no input at that tick. */
unsigned streams_with_input(const streams *all, int64_t tick);

/* Hands the terms what has flowed out at a tick, and moves *buffer past it. */
status streams_take(const streams *all, sense way, int64_t tick, int due, const char **buffer, error *err);

void streams_resume(const streams *all, int64_t tick);

/* Of the parts of a staging buffer. */
size_t staging_aligned(size_t bytes);
