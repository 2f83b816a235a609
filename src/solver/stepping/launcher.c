#include "solver/stepping/launcher.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/schedule.h"
#include "solver/domain/probes.h"
#include "solver/domain/reader.h"

#include <stdlib.h>

/* Batches are shortened until their staging buffers take no more than this. */
enum { STAGING_GOAL = 32 << 20 };

/* The launches that an exchange adds: the border's cells, packing and unpacking. */
enum { BORDER_STEPS = 3 };

size_t launcher_table_bytes(const tg_kernel *k, int due) {
  return staging_aligned((size_t)due * (sizeof(tg_segment) + (size_t)k->argument_count * sizeof(void *)));
}

/* The most that the tables of one step take. */
static size_t most_step_bytes(const domain *d, const element_sets *sets) {
  size_t bytes = 0;
  FOR_EACH_SET(set, sets) {
    int64_t most = 0;
    for (kernel_role role = 0; role < KERNEL_ROLES; role++) {
      if (set->kernel[role] != NULL)
        most = max_int64(most, (int64_t)launcher_table_bytes(set->kernel[role], d->clusters.count));
    }
    bytes += (size_t)most;
  }
  return bytes;
}

/* Batches of a power of this, begun at a multiple of their length, differ only in what is due at their first tick. */
static int batch_base(const launcher *l) { return l->domain->clusters.rate > 1 ? l->domain->clusters.rate : 2; }

int launcher_longest_batch(const launcher *l) {
  int ticks = 1;
  while (ticks * batch_base(l) <= l->domain->backend.device->batch_ticks) ticks *= batch_base(l);
  return ticks;
}

static direction direction_of(kernel_role role) {
  return role == KERNEL_PACK || role == KERNEL_REVERSE_PACK ? OUTGOING : INCOMING;
}

const int64_t *launcher_first_blocks(const launcher *l, const element_set *set, kernel_role role, zone z) {
  return role_moves_messages(role) ? l->exchange->plan[direction_of(role)].first_block[set->number]
                                   : set->first_block[z];
}

/* The position of a pool in a kernel, or of its adjoint in a reverse kernel. Or -1. */
static int position_of(const tg_kernel *k, kernel_role role, const char *pool) {
  return role >= KERNEL_REVERSE ? tg_find_adjoint(k, pool) : tg_find_argument(k, pool);
}

/* The lists and pools of a term that is not in use are empty. So are those of a stream, until a tick has been planned.
 */
static status bind_store(const launcher *l, const element_set *set, kernel_role role, int phase, binding *b,
                         error *err) {
  const store *s = &l->domain->store;
  const tg_kernel *k = set->kernel[role];
  const int64_t blocks = launcher_first_blocks(l, set, role, ZONES - 1)[LTS_MAX_CLUSTERS];
  void **arguments = b->arguments + phase * k->argument_count;
  for (int i = 0; i < k->argument_count; i++) {
    const tg_argument *wanted = &k->arguments[i];
    const array *a = store_find(s, set, wanted->name, phase);
    if (a == NULL && wanted->storage != TG_LIST && wanted->storage != TG_POOL && i != b->tick)
      return fail(err, FAILED, "nothing provides %s to the kernel %s", wanted->name, k->name);
    arguments[i] = a != NULL ? a->resident : s->nothing;
    if (a != NULL) b->layers[i] = tg_list_most_layers(&a->list, blocks);
  }
  if (role_moves_messages(role))
    arguments[position_of(k, role, "message")] = l->exchange->buffer[direction_of(role)].resident[0];
  return OK;
}

static status bind_arguments(launcher *l, const element_set *set, kernel_role role, error *err) {
  const tg_kernel *k = set->kernel[role];
  binding *b = &l->bindings[set->number][role];
  *b = (binding){.arguments = alloc_array((int64_t)l->phases * k->argument_count, sizeof *b->arguments),
                 .layers = alloc_array(k->argument_count, sizeof *b->layers)};
  if (b->arguments == NULL || b->layers == NULL) return fail_memory(err);
  b->probed = tg_find_argument(k, PROBED_POOL);
  b->tick = tg_find_argument(k, l->tick_shape->name);
  for (int n = 0; n < MAX_TERMS; n++) {
    const active_term *t = &l->domain->terms[n];
    b->rare[n] = t->period > 1 ? tg_find_argument(k, t->term->list) : -1;
  }
  for (int n = 0; n < l->streams.count; n++) {
    const stream *s = &l->streams.of[n];
    const bool reads_input = role != KERNEL_REVERSE && stream_flows_in(s, FORWARDS);
    b->pool[n] = position_of(k, role, s->shape->name);
    b->list[n] = reads_input ? tg_find_argument(k, s->term->term->list) : -1;
  }
  for (int phase = 0; phase < l->phases; phase++) TRY(bind_store(l, set, role, phase, b, err));
  return OK;
}

static int64_t zone_blocks(const launcher *l, const element_set *set, kernel_role role, zone z) {
  if (role_moves_messages(role) && z != ZONE_BORDER) return 0;
  const int64_t *first = launcher_first_blocks(l, set, role, z);
  return first[LTS_MAX_CLUSTERS] - first[0];
}

/* Only an unfused GPU kernel keeps its temporaries in device memory. The zones run at the same time. */
static size_t scratch_bytes(const launcher *l, const element_set *set, zone z) {
  int64_t most = 0;
  for (kernel_role role = 0; role < KERNEL_ROLES; role++) {
    const tg_device_kernel *k = set->kernel[role] != NULL ? set->kernel[role]->device : NULL;
    if (k != NULL) most = max_int64(most, k->scratch_bytes * zone_blocks(l, set, role, z));
  }
  return (size_t)most;
}

/* Collective. The longest batch whose staging buffers are small enough. By MPI it has no exchange but at its first
 * tick. By NCCL it is the same on all ranks. */
static int choose_batch_ticks(const launcher *l, size_t tick_bytes) {
  const exchange *e = l->exchange;
  const int64_t most = e->period > 0 && !exchange_is_by_nccl(e) ? e->period : INT64_MAX;
  int ticks = launcher_longest_batch(l);
  while (ticks > 1 && ((size_t)ticks * tick_bytes > STAGING_GOAL || ticks > most)) ticks /= batch_base(l);
  return exchange_is_by_nccl(e) ? (int)comm_reduce_integer(l->domain->problem->ranks, COMM_MIN, ticks) : ticks;
}

static int64_t most_exchanges(const launcher *l) {
  return l->exchange->period > 0 ? divide_up(l->batch_ticks, l->exchange->period) : 0;
}

/* The most that the streams take of one staging buffer at a tick. */
static size_t most_stream_bytes(const launcher *l, bool flowing_in) {
  const int due = l->domain->clusters.count;
  const size_t backwards = domain_has_adjoints(l->domain) ? streams_bytes(&l->streams, BACKWARDS, flowing_in, due) : 0;
  return streams_bytes(&l->streams, FORWARDS, flowing_in, due) + backwards;
}

static status place_set(launcher *l, const element_set *set, error *err) {
  const domain *d = l->domain;
  for (zone z = 0; z < ZONES; z++) {
    const size_t bytes = scratch_bytes(l, set, z);
    if (bytes > 0) TRY(d->backend.device->place(d->store.device, NULL, bytes, false, &l->scratch[set->number][z], err));
  }
  for (kernel_role role = 0; role < KERNEL_ROLES; role++) {
    if (set->kernel[role] != NULL && !role_reads(role)) TRY(bind_arguments(l, set, role, err));
  }
  return OK;
}

status launcher_create(domain *d, exchange *e, launcher *out, error *err) {
  *out = (launcher){.domain = d,
                    .exchange = e,
                    .streams = streams_of(d),
                    .phases = lts_phases(d->clusters.rate),
                    .tick_shape = set_argument(d->sets.set, "tick"),
                    .next = alloc_array(1, sizeof *out->next)};
  enum { KINDS = 3 };
  const element_sets *const kinds[KINDS] = {&d->sets, &d->faces.sets, &d->conversions};
  size_t tick_in = most_stream_bytes(out, true) + staging_aligned(sizeof(double));
  for (int n = 0; n < KINDS; n++) tick_in += most_step_bytes(d, kinds[n]);
  const size_t tick_out = most_stream_bytes(out, false) + staging_aligned(probes_bytes(d, d->clusters.count));
  out->batch_ticks = choose_batch_ticks(out, tick_in + tick_out);
  const size_t in_bytes =
      (size_t)out->batch_ticks * tick_in + (size_t)most_exchanges(out) * BORDER_STEPS * most_step_bytes(d, &d->sets);
  const size_t out_bytes = (size_t)out->batch_ticks * tick_out;
  double bytes = (double)store_bytes(&d->store) + (double)(in_bytes + out_bytes + reader_device_bytes(d));
  for (int n = 0; n < KINDS; n++) {
    FOR_EACH_SET(set, kinds[n])
    bytes += (double)(scratch_bytes(out, set, ZONE_BORDER) + scratch_bytes(out, set, ZONE_INTERIOR));
  }
  if (out->next == NULL) return fail_memory(err);

  const device_ops *ops = d->backend.device;
  TRY(ops->require(d->store.device, bytes, err));
  TRY(store_place(&d->store, err));
  TRY(ops->stage(d->store.device, in_bytes, &out->in, err));
  TRY(ops->stage(d->store.device, out_bytes, &out->out, err));
  for (int n = 0; n < KINDS; n++) {
    FOR_EACH_SET(set, kinds[n]) TRY(place_set(out, set, err));
  }
  return OK;
}

int launcher_batch_length(const launcher *l, int64_t tick, int64_t ticks) {
  /* A rank with a split term may have to run the first tick alone, and by NCCL the others must do as it does. */
  int length = tick == 0 && exchange_is_by_nccl(l->exchange) ? 1 : l->batch_ticks;
  while (length > 1 && (length > ticks || tick % length != 0)) length /= batch_base(l);
  return length;
}

static status collect(launcher *l, int slot, error *err) {
  const pending_batch done = l->pending[slot];
  if (done.ticks == 0) return OK;
  l->pending[slot].ticks = 0;
  TRY(l->domain->backend.device->wait(l->domain->store.device, slot, err));
  const char *buffer = l->out.host[slot];
  for (int i = 0; i < done.ticks; i++) {
    const int64_t tick = done.first_tick + (done.way == FORWARDS ? i : done.ticks - 1 - i);
    const int due = lts_due(&l->domain->clusters, tick);
    if (done.has_output) TRY(streams_take(&l->streams, done.way, tick, due, &buffer, err));
    if (i == 0 && !done.corrects_first) continue;
    TRY(probes_take(l->domain, tick, due, buffer, err));
    buffer += staging_aligned(probes_bytes(l->domain, due));
  }
  return OK;
}

/* Its steps are many, and are not cleared: a CPU has a batch at every tick. */
batch *launcher_begin(const launcher *l) {
  batch *b = l->next;
  b->slot = l->slot;
  b->steps = 0;
  b->handover = NULL;
  b->in = &l->in;
  b->out = &l->out;
  b->in_bytes = 0;
  b->out_bytes = 0;
  return b;
}

status launcher_submit(launcher *l, const batch *b, pending_batch ticks, error *err) {
  TRY(l->domain->backend.device->submit(l->domain->store.device, b, err));
  l->pending[b->slot] = ticks;
  l->slot = (b->slot + 1) % BATCH_SLOTS;
  return collect(l, l->slot, err);
}

status launcher_finish(launcher *l, error *err) {
  for (int i = 0; i < BATCH_SLOTS; i++) TRY(collect(l, (l->slot + i) % BATCH_SLOTS, err));
  return OK;
}

void launcher_free(launcher *l) {
  for (int set = 0; set < ALL_SETS; set++) {
    for (int role = 0; role < KERNEL_ROLES; role++) {
      free(l->bindings[set][role].arguments);
      free(l->bindings[set][role].layers);
    }
  }
  free(l->next);
  *l = (launcher){0};
}
