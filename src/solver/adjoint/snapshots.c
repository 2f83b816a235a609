#include "solver/adjoint/snapshots.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

static bool is_state(const domain *d, const array *a) {
  const tg_kernel *k = d->backend.kernel[a->kind][KERNEL_UPDATE];
  const int position = tg_find_argument(k, a->shape->name);
  return a->bytes > 0 && position >= 0 && k->arguments[position].mode == TG_READWRITE;
}

size_t snapshots_bytes(const solver *s) {
  size_t bytes = s->sources.state_bytes;
  for (const array *a = s->domain.store.first; a != NULL; a = a->next) bytes += is_state(&s->domain, a) ? a->bytes : 0;
  return bytes;
}

status snapshots_create(const solver *s, int64_t capacity, snapshots *out, error *err) {
  *out =
      (snapshots){.capacity = capacity, .bytes = snapshots_bytes(s), .tick = alloc_array(capacity, sizeof *out->tick)};
  out->data = alloc_pages((size_t)capacity * out->bytes);
  return out->tick != NULL && out->data != NULL ? OK : fail_memory(err);
}

/* The arrays come first, and `*at` ends behind them. */
static status copy_arrays(const solver *s, bool saves, char **at, error *err) {
  const domain *d = &s->domain;
  const device_ops *ops = d->backend.device;
  status st = OK;
  for (const array *a = d->store.first; a != NULL && st == OK; a = a->next) {
    if (!is_state(d, a)) continue;
    st = saves ? ops->fetch(d->store.device, *at, a->resident, a->bytes, err)
               : ops->send(d->store.device, a->resident, *at, a->bytes, err);
    *at += a->bytes;
  }
  return comm_agree(s->ranks, st, err);
}

status snapshots_push(snapshots *all, const solver *s, error *err) {
  char *at = all->data + (size_t)all->count * all->bytes;
  all->tick[all->count++] = s->tick;
  const status st = copy_arrays(s, true, &at, err);
  if (st == OK) memcpy(at, s->sources.state, s->sources.state_bytes);
  return st;
}

status snapshots_go_back(const snapshots *all, solver *s, error *err) {
  char *at = all->data + (size_t)(all->count - 1) * all->bytes;
  s->tick = all->tick[all->count - 1];
  exchange_seek(&s->exchange, s->tick, false);
  const status st = copy_arrays(s, false, &at, err);
  if (st == OK) memcpy(s->sources.state, at, s->sources.state_bytes);
  return st;
}

void snapshots_free(snapshots *all) {
  alloc_pages_free(all->data, (size_t)all->capacity * all->bytes);
  free(all->tick);
  *all = (snapshots){0};
}
