#include "solver/adjoint/saved_states.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Of what the solver and the tape leave free. The rest is for graphs. */
static const double share_of_card = 0.9;

static bool is_state(const domain *d, const array *a) {
  return a->bytes > 0 && store_is_state(&d->store, a, KERNEL_UPDATE);
}

/* What a term's stream keeps on the host, or NULL. */
static void *host_state(const active_term *t, size_t *bytes) {
  const term_stream *s = t->term->stream;
  *bytes = 0;
  return s != NULL && s->host_state != NULL ? s->host_state(t, bytes) : NULL;
}

static size_t host_state_bytes(const domain *d) {
  size_t all = 0, bytes = 0;
  FOR_EACH_TERM(t, d) {
    host_state(t, &bytes);
    all += bytes;
  }
  return all;
}

static size_t array_bytes(const domain *d) {
  size_t bytes = 0;
  for (const array *a = d->store.first; a != NULL; a = a->next) bytes += is_state(d, a) ? a->bytes : 0;
  return bytes;
}

size_t saved_states_bytes(const solver *s) { return array_bytes(&s->domain) + host_state_bytes(&s->domain); }

/* Collective, so that ranks that share a card all look before any takes its part. */
static status count_on_card(const solver *s, const saved_states *all, int64_t *count, error *err) {
  const domain *d = &s->domain;
  double room = 0;
  const status st = d->backend.device->is_host ? OK : d->backend.device->room(d->store.device, &room, err);
  if (room > 0 && all->bytes > 0)
    *count = (int64_t)fmin((double)all->capacity, share_of_card * room / s->ranks_per_card / (double)all->bytes);
  return comm_agree(s->ranks, st, err);
}

status saved_states_create(const solver *s, int64_t capacity, saved_states *out, error *err) {
  const domain *d = &s->domain;
  *out = (saved_states){.capacity = capacity, .bytes = array_bytes(d)};
  int64_t on_card = 0;
  status st = count_on_card(s, out, &on_card, err);
  if (st != OK) return st;
  out->on_host = capacity - on_card;
  out->tick = alloc_array(capacity, sizeof *out->tick);
  out->streams = alloc_array(capacity * (int64_t)host_state_bytes(d), 1);
  out->host = alloc_pages((size_t)out->on_host * out->bytes);
  if (out->tick == NULL || out->streams == NULL || out->host == NULL) st = fail_memory(err);
  void *resident = NULL;
  if (st == OK && on_card > 0)
    st = d->backend.device->place(d->store.device, NULL, (size_t)on_card * out->bytes, false, &resident, err);
  out->resident = resident;
  return comm_agree(s->ranks, st, err);
}

/* Between the solver and the last saved state. */
static status copy_state(const saved_states *all, const solver *s, bool saves, error *err) {
  const domain *d = &s->domain;
  const device_ops *ops = d->backend.device;
  const int64_t last = all->count - 1;
  const bool on_host = last < all->on_host;
  char *at =
      on_host ? all->host + (size_t)last * all->bytes : all->resident + (size_t)(last - all->on_host) * all->bytes;
  status st = OK;
  for (const array *a = d->store.first; a != NULL && st == OK; a = a->next) {
    if (!is_state(d, a)) continue;
    if (saves) {
      st = (on_host ? ops->fetch : ops->copy)(d->store.device, at, a->resident, a->bytes, err);
    } else {
      st = (on_host ? ops->send : ops->copy)(d->store.device, a->resident, at, a->bytes, err);
    }
    at += a->bytes;
  }
  char *kept = all->streams + (size_t)last * host_state_bytes(d);
  FOR_EACH_TERM(t, d) {
    size_t bytes = 0;
    void *own = host_state(t, &bytes);
    if (bytes > 0) memcpy(saves ? kept : own, saves ? own : kept, bytes);
    kept += bytes;
  }
  return comm_agree(s->ranks, st, err);
}

status saved_states_push(saved_states *all, const solver *s, error *err) {
  all->tick[all->count++] = s->tick;
  return copy_state(all, s, true, err);
}

status saved_states_go_back(const saved_states *all, solver *s, error *err) {
  s->tick = all->tick[all->count - 1];
  exchange_seek(&s->exchange, s->tick, false);
  return copy_state(all, s, false, err);
}

void saved_states_free(saved_states *all) {
  alloc_pages_free(all->host, (size_t)all->on_host * all->bytes);
  free(all->streams);
  free(all->tick);
  *all = (saved_states){0};
}
