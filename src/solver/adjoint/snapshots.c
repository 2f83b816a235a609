#include "solver/adjoint/snapshots.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Of what the solver and the tape leave free. The rest is for graphs. */
static const double share_of_card = 0.9;

static bool is_state(const domain *d, const array *a) {
  const tg_kernel *k = d->backend.kernel[a->kind][KERNEL_UPDATE];
  const int position = tg_find_argument(k, a->shape->name);
  return a->bytes > 0 && position >= 0 && k->arguments[position].mode == TG_READWRITE;
}

static size_t array_bytes(const domain *d) {
  size_t bytes = 0;
  for (const array *a = d->store.first; a != NULL; a = a->next) bytes += is_state(d, a) ? a->bytes : 0;
  return bytes;
}

size_t snapshots_bytes(const solver *s) { return array_bytes(&s->domain) + s->sources.state_bytes; }

/* Collective, so that ranks that share a card all look before any takes its part. */
static status count_on_card(const solver *s, const snapshots *all, int64_t *count, error *err) {
  const domain *d = &s->domain;
  double room = 0;
  const status st = d->backend.device->is_host ? OK : d->backend.device->room(d->store.device, &room, err);
  if (room > 0 && all->bytes > 0)
    *count = (int64_t)fmin((double)all->capacity, share_of_card * room / s->ranks_per_card / (double)all->bytes);
  return comm_agree(s->ranks, st, err);
}

status snapshots_create(const solver *s, int64_t capacity, snapshots *out, error *err) {
  const domain *d = &s->domain;
  *out = (snapshots){.capacity = capacity, .bytes = array_bytes(d)};
  int64_t on_card = 0;
  status st = count_on_card(s, out, &on_card, err);
  if (st != OK) return st;
  out->on_host = capacity - on_card;
  out->tick = alloc_array(capacity, sizeof *out->tick);
  out->sources = alloc_array(capacity * (int64_t)s->sources.state_bytes, 1);
  out->host = alloc_pages((size_t)out->on_host * out->bytes);
  if (out->tick == NULL || out->sources == NULL || out->host == NULL) st = fail_memory(err);
  void *resident = NULL;
  if (st == OK && on_card > 0)
    st = d->backend.device->place(d->store.device, NULL, (size_t)on_card * out->bytes, false, &resident, err);
  out->resident = resident;
  return comm_agree(s->ranks, st, err);
}

/* Between the solver and the last snapshot. */
static status copy_state(const snapshots *all, const solver *s, bool saves, error *err) {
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
  void *kept = all->sources + (size_t)last * s->sources.state_bytes, *own = s->sources.state;
  memcpy(saves ? kept : own, saves ? own : kept, s->sources.state_bytes);
  return comm_agree(s->ranks, st, err);
}

status snapshots_push(snapshots *all, const solver *s, error *err) {
  all->tick[all->count++] = s->tick;
  return copy_state(all, s, true, err);
}

status snapshots_go_back(const snapshots *all, solver *s, error *err) {
  s->tick = all->tick[all->count - 1];
  exchange_seek(&s->exchange, s->tick, false);
  return copy_state(all, s, false, err);
}

void snapshots_free(snapshots *all) {
  alloc_pages_free(all->host, (size_t)all->on_host * all->bytes);
  free(all->sources);
  free(all->tick);
  *all = (snapshots){0};
}
