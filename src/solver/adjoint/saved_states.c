#include "solver/adjoint/saved_states.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Of what the solver and the tape leave free. The rest is for graphs. */
static const double share_of_card = 0.9;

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
  FOR_EACH_SET(set, &d->sets) bytes += domain_unknowns_of(d, set)->bytes;
  FOR_EACH_TERM(t, d) {
    for (int i = 0; i < t->state_count; i++) bytes += t->state[i]->bytes;
  }
  return bytes;
}

size_t saved_states_bytes(const solver *s) { return array_bytes(&s->domain) + host_state_bytes(&s->domain); }

/* Between the streams and their place for the last saved state, or for that of rest. */
static void copy_host_states(const saved_states *all, const domain *d, bool saves) {
  char *kept = all->streams + (size_t)all->count * host_state_bytes(d);
  FOR_EACH_TERM(t, d) {
    size_t bytes = 0;
    void *own = host_state(t, &bytes);
    if (bytes > 0) memcpy(saves ? kept : own, saves ? own : kept, bytes);
    kept += bytes;
  }
}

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
  out->streams = alloc_array((capacity + 1) * (int64_t)host_state_bytes(d), 1);
  out->host = alloc_pages((size_t)out->on_host * out->bytes);
  if (out->tick == NULL || out->streams == NULL || out->host == NULL) st = fail_memory(err);
  if (st == OK) copy_host_states(out, d, true);
  void *resident = NULL;
  if (st == OK && on_card > 0)
    st = d->backend.device->place(d->store.device, NULL, (size_t)on_card * out->bytes, false, &resident, err);
  out->resident = resident;
  return comm_agree(s->ranks, st, err);
}

/* A walk through the solver's arrays and the last saved state, which holds them one after another. */
typedef struct transfer {
  const domain *domain;
  bool saves, on_host;
  char *saved;    /* At the next array. NULL for the state of rest. */
  int64_t tick;   /* The state's, or -1 for that of rest. */
  int64_t latest; /* That which the solver has reached. */
} transfer;

/* Of the bytes of an array from `first` to before `end`. */
static status clear_part(const domain *d, const array *a, size_t first, size_t end, error *err) {
  return first == end ? OK : d->backend.device->clear(d->store.device, (char *)a->resident + first, end - first, err);
}

static status move_part(const transfer *t, const array *a, size_t first, size_t end, error *err) {
  if (first == end || t->saved == NULL) return clear_part(t->domain, a, first, end, err);
  const device_ops *ops = t->domain->backend.device;
  device *card = t->domain->store.device;
  char *own = (char *)a->resident + first;
  if (t->saves) return (t->on_host ? ops->fetch : ops->copy)(card, t->saved + first, own, end - first, err);
  return (t->on_host ? ops->send : ops->copy)(card, own, t->saved + first, end - first, err);
}

static void pass_array(transfer *t, const array *a) {
  if (t->saved != NULL) t->saved += a->bytes;
}

static size_t offset_of(const array *a, int64_t block) {
  return tg_bytes(a->set->program, a->shape, block * a->set->program->lanes);
}

/* Of a cluster's blocks, only those that had started are copied. Those that have since are put at rest again. */
static status move_blocks(const transfer *t, const element_set *set, int64_t first, int64_t end, error *err) {
  const domain *d = t->domain;
  const array *q = domain_unknowns_of(d, set);
  const array *kept = domain_kept_of(d, set);
  const int64_t started = t->tick < 0 ? first : end - set_waiting_blocks(set, first, end, t->tick);
  const int64_t since = end - set_waiting_blocks(set, first, end, t->latest);
  TRY(move_part(t, q, offset_of(q, first), offset_of(q, started), err));
  TRY(clear_part(d, q, offset_of(q, started), offset_of(q, since), err));
  return clear_part(d, kept, offset_of(kept, started), offset_of(kept, since), err);
}

static status move_arrays(transfer *t, error *err) {
  const domain *d = t->domain;
  FOR_EACH_SET(set, &d->sets) {
    for (zone z = 0; z < ZONES; z++) {
      const int64_t *first = set->first_block[z];
      for (int k = 0; k < d->clusters.count; k++) TRY(move_blocks(t, set, first[k], first[k + 1], err));
    }
    pass_array(t, domain_unknowns_of(d, set));
  }
  FOR_EACH_TERM(owner, d) {
    for (int i = 0; i < owner->state_count; i++) {
      TRY(move_part(t, owner->state[i], 0, owner->state[i]->bytes, err));
      pass_array(t, owner->state[i]);
    }
  }
  return OK;
}

/* Collective. Between the solver and the last saved state. */
static status move_state(const saved_states *all, const solver *s, bool saves, error *err) {
  const int64_t last = all->count - 1;
  transfer t = {&s->domain, saves, .on_host = last < all->on_host, .tick = -1, .latest = s->tick};
  if (last >= 0) {
    t.saved =
        t.on_host ? all->host + (size_t)last * all->bytes : all->resident + (size_t)(last - all->on_host) * all->bytes;
    t.tick = all->tick[last];
  }
  copy_host_states(all, &s->domain, saves);
  return comm_agree(s->ranks, move_arrays(&t, err), err);
}

status saved_states_push(saved_states *all, solver *s, error *err) {
  TRY(solver_synchronise(s, err));
  all->tick[all->count++] = s->tick;
  return move_state(all, s, true, err);
}

status saved_states_go_back(saved_states *all, int64_t tick, solver *s, error *err) {
  while (all->count > 0 && saved_states_last_tick(all) > tick) all->count--;
  const status st = move_state(all, s, false, err);
  s->tick = saved_states_last_tick(all);
  s->predicted = false;
  exchange_seek(&s->exchange, s->tick, false);
  return st;
}

void saved_states_free(saved_states *all) {
  alloc_pages_free(all->host, (size_t)all->on_host * all->bytes);
  free(all->streams);
  free(all->tick);
  *all = (saved_states){0};
}
