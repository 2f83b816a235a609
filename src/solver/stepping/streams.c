#include "solver/stepping/streams.h"

#include "base/alloc.h"

enum { ALIGNMENT = 64 };

size_t staging_aligned(size_t bytes) { return round_up(bytes, ALIGNMENT); }

streams streams_of(const domain *d) {
  streams all = {0};
  FOR_EACH_TERM(t, d) {
    if (t->term->stream == NULL) continue;
    const element_set *set = sets_first_with(&d->sets, t->term->stream->pool);
    all.of[all.count++] = (stream){t, set, set_argument(set, t->term->stream->pool)};
  }
  return all;
}

static const term_stream *calls_of(const stream *s) { return s->term->term->stream; }

size_t stream_bytes(const stream *s, int due) {
  return staging_aligned(tg_bytes(s->set->program, s->shape, calls_of(s)->records(s->term, due)));
}

size_t streams_bytes(const streams *all, sense way, bool flowing_in, int due) {
  size_t bytes = 0;
  for (const stream *s = all->of; s < all->of + all->count; s++) {
    if (stream_flows_in(s, way) == flowing_in) bytes += stream_bytes(s, due);
  }
  return bytes;
}

unsigned streams_with_input(const streams *all, int64_t tick) {
  unsigned bits = 0;
  for (int n = 0; n < all->count; n++) {
    const stream *s = &all->of[n];
    const bool is_silent = calls_of(s)->has_input != NULL && !calls_of(s)->has_input(s->term, tick);
    if (stream_flows_in(s, FORWARDS) && !is_silent) bits |= 1U << n;
  }
  return bits;
}

status streams_take(const streams *all, sense way, int64_t tick, int due, const char **buffer, error *err) {
  for (const stream *s = all->of; s < all->of + all->count; s++) {
    if (stream_flows_in(s, way)) continue;
    TRY(calls_of(s)->take(s->term, tick, due, *buffer, err));
    *buffer += stream_bytes(s, due);
  }
  return OK;
}

void streams_resume(const streams *all, int64_t tick) {
  for (const stream *s = all->of; s < all->of + all->count; s++) {
    if (calls_of(s)->resume != NULL) calls_of(s)->resume(s->term, tick);
  }
}
