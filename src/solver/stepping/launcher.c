#include "solver/stepping/launcher.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/schedule.h"
#include "solver/domain/reader.h"

#include <stdlib.h>
#include <string.h>
#include <tensorgen/cuda.h>

/* Batches are shortened until their staging buffers take no more than the goal. */
enum { ALIGNMENT = 64, STAGING_GOAL = 32 << 20 };

/* The launches that an exchange adds: the border's cells, packing and unpacking. */
enum { BORDER_STEPS = 3 };

static size_t aligned(size_t bytes) { return round_up(bytes, ALIGNMENT); }

/* A tick's share of the staging buffers. Going in: the sources' amounts, then for each kind a segment and a table of
 * arguments for each cluster. Coming out: the receivers' series. Backwards, the two pools change places. */
static size_t table_bytes(const tg_kernel *k, int due) {
  return aligned((size_t)due * (sizeof(tg_segment) + (size_t)k->argument_count * sizeof(void *)));
}

static size_t amount_bytes(const launcher *l, int due) { return aligned(sources_bytes(l->sources, l->domain, due)); }
static size_t series_bytes(const launcher *l, int due) {
  return aligned(receivers_bytes(l->receivers, l->domain, due));
}

/* The most that the segments and tables of one step take. */
static size_t most_step_bytes(const domain *d) {
  size_t bytes = 0;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    size_t most = 0;
    for (int role = 0; role < d->backend.roles; role++) {
      const size_t own = table_bytes(d->backend.kernel[kind][role], d->clusters.count);
      most = own > most ? own : most;
    }
    bytes += most;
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

/* Of each cluster. The kernels for messages have elements of their own, and no zones. */
static const int64_t *first_blocks(const launcher *l, cell_kind kind, kernel_role role, zone z) {
  return role_moves_messages(role) ? l->exchange->manifest[direction_of(role)].first_block[kind]
                                   : l->domain->layout.kind[kind].first_block[z];
}

static int64_t all_blocks(const launcher *l, cell_kind kind, kernel_role role) {
  return first_blocks(l, kind, role, ZONES - 1)[LTS_MAX_CLUSTERS];
}

static status bind_arguments(launcher *l, cell_kind kind, kernel_role role, error *err) {
  const domain *d = l->domain;
  const tg_kernel *k = d->backend.kernel[kind][role];
  binding *b = &l->bindings[kind][role];
  const bool reverses = role == KERNEL_REVERSE;
  *b = (binding){.arguments = alloc_array((int64_t)l->phases * k->argument_count, sizeof *b->arguments),
                 .layers = alloc_array(k->argument_count, sizeof *b->layers),
                 .in = tg_find_argument(k, reverses ? "series_bar" : "amount"),
                 .out = tg_find_argument(k, reverses ? "amount_bar" : "series"),
                 .sources = reverses ? -1 : tg_find_argument(k, "sources")};
  if (b->arguments == NULL || b->layers == NULL) return fail_memory(err);
  const int message = tg_find_argument(k, role > KERNEL_REVERSE ? "message_bar" : "message");
  for (int phase = 0; phase < l->phases; phase++) {
    for (int i = 0; i < k->argument_count; i++) {
      if (i == message)
        b->arguments[phase * k->argument_count + i] = l->exchange->buffer[direction_of(role)].resident[0];
      if (i == message || i == b->in || i == b->out) continue;
      const array *a = store_find(&d->store, kind, k->arguments[i].name, phase);
      if (a == NULL) return fail(err, FAILED, "nothing provides %s to the kernel %s", k->arguments[i].name, k->name);
      b->arguments[phase * k->argument_count + i] = a->resident;
      b->layers[i] = tg_list_most_layers(&a->list, all_blocks(l, kind, role));
    }
  }
  return OK;
}

static int64_t zone_blocks(const launcher *l, cell_kind kind, kernel_role role, zone z) {
  if (role_moves_messages(role) && z != ZONE_BORDER) return 0;
  const int64_t *first = first_blocks(l, kind, role, z);
  return first[LTS_MAX_CLUSTERS] - first[0];
}

/* Only an unfused GPU kernel keeps its temporaries in device memory. The zones run at the same time. */
static size_t scratch_bytes(const launcher *l, cell_kind kind, zone z) {
  int64_t most = 0;
  for (kernel_role role = 0; (int)role < l->domain->backend.roles; role++) {
    const tg_device_kernel *k = l->domain->backend.kernel[kind][role]->device;
    if (k != NULL) most = max_int64(most, k->scratch_bytes * zone_blocks(l, kind, role, z));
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

status launcher_create(domain *d, sources *s, receivers *r, exchange *e, launcher *out, error *err) {
  *out = (launcher){.domain = d, .sources = s, .receivers = r, .exchange = e, .phases = lts_phases(d->clusters.rate)};
  const device_ops *ops = d->backend.device;
  const size_t amounts = amount_bytes(out, d->clusters.count), series = series_bytes(out, d->clusters.count);
  const bool both_ways = d->backend.roles == KERNEL_ROLES;
  const size_t tick_in = amounts + (both_ways ? series : 0) + most_step_bytes(d);
  const size_t tick_out = series + (both_ways ? amounts : 0);
  out->batch_ticks = choose_batch_ticks(out, tick_in + tick_out);
  const size_t in_bytes =
      (size_t)out->batch_ticks * tick_in + (size_t)most_exchanges(out) * BORDER_STEPS * most_step_bytes(d);
  const size_t out_bytes = (size_t)out->batch_ticks * tick_out;
  double bytes = (double)store_bytes(&d->store) + (double)(in_bytes + out_bytes + reader_device_bytes(d));
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    for (zone z = 0; z < ZONES; z++) bytes += (double)scratch_bytes(out, kind, z);
  }

  status st = ops->require(d->store.device, bytes, err);
  if (st == OK) st = store_place(&d->store, err);
  if (st == OK) st = ops->stage(d->store.device, in_bytes, &out->in, err);
  if (st == OK) st = ops->stage(d->store.device, out_bytes, &out->out, err);
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++) {
    for (zone z = 0; z < ZONES && st == OK; z++) {
      const size_t scratch = scratch_bytes(out, kind, z);
      if (scratch > 0) st = ops->place(d->store.device, NULL, scratch, false, &out->scratch[kind][z], err);
    }
    for (kernel_role role = 0; (int)role < d->backend.roles && st == OK; role++)
      st = role_reads(role) ? OK : bind_arguments(out, kind, role, err);
  }
  return st;
}

int launcher_batch_length(const launcher *l, int64_t tick, int64_t ticks) {
  /* A rank with losses may have to run the first tick alone, and by NCCL the others must do as it does. */
  int length = tick == 0 && exchange_is_by_nccl(l->exchange) ? 1 : l->batch_ticks;
  while (length > 1 && (length > ticks || tick % length != 0)) length /= batch_base(l);
  return length;
}

/* What the steps of one tick have in common. */
typedef struct tick_plan {
  int64_t tick;
  int due;
  void *in, *out; /* The tick's two pools, in the resident staging buffers. */
} tick_plan;

static void place_tapes(const tg_kernel *k, int64_t shift, void **table) {
  for (int i = 0; i < k->argument_count; i++) {
    if (k->arguments[i].is_tape)
      table[i] = (char *)table[i] + tg_bytes(k->program, &k->arguments[i], shift * k->program->lanes);
  }
}

/* Writes one kind's segments and tables at the end of the batch's input. */
static launch plan_launch(const launcher *l, batch *b, cell_kind kind, kernel_role role, zone z, const tick_plan *now) {
  const domain *d = l->domain;
  const tg_kernel *k = d->backend.kernel[kind][role];
  const binding *bound = &l->bindings[kind][role];
  const int64_t *first_block = first_blocks(l, kind, role, z);
  const int due = now->due;
  tg_segment *segments = (tg_segment *)(l->in.host[b->slot] + b->in_bytes);
  const tg_segment *resident = (const tg_segment *)(l->in.resident[b->slot] + b->in_bytes);
  for (int cluster = 0; cluster < due; cluster++) {
    const int64_t phase = now->tick / d->clusters.period[cluster] % l->phases;
    void **table = (void **)(segments + due) + cluster * k->argument_count;
    memcpy(table, bound->arguments + phase * k->argument_count, (size_t)k->argument_count * sizeof *table);
    if (bound->in >= 0) table[bound->in] = now->in;
    if (bound->out >= 0) table[bound->out] = now->out;
    if (bound->sources >= 0 && !sources_are_active(l->sources, now->tick)) table[bound->sources] = d->store.nothing;
    if ((role == KERNEL_RECORD || role == KERNEL_REVERSE) && first_block[cluster] < first_block[cluster + 1])
      place_tapes(k, tape_shift(l->tape, d, kind, z, cluster, now->tick), table);
    segments[cluster] =
        (tg_segment){first_block[cluster + 1], (void *const *)(resident + due) + cluster * k->argument_count};
  }
  b->in_bytes += table_bytes(k, due);
  return (launch){k, resident, first_block[0], first_block[due] - first_block[0], l->scratch[kind][z], bound->layers};
}

static batch_step *add_step(const launcher *l, batch *b, step_kind kind, int after, const tick_plan *now) {
  batch_step *s = &b->step[b->steps++];
  *s = (batch_step){
      .kind = kind, .after = after, .due = now->due, .with_sources = sources_are_active(l->sources, now->tick)};
  return s;
}

/* Returns the step's number. */
static int plan_step(const launcher *l, batch *b, kernel_role role, zone z, int after, const tick_plan *now) {
  batch_step *s = add_step(l, b, z == ZONE_BORDER ? STEP_BORDER : STEP_INTERIOR, after, now);
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) s->launches[kind] = plan_launch(l, b, kind, role, z, now);
  return b->steps - 1;
}

static bool predicts(kernel_role role) {
  return role == KERNEL_UPDATE || role == KERNEL_PREDICT || role == KERNEL_RECORD;
}

static status collect(launcher *l, int slot, error *err) {
  const pending_batch done = l->pending[slot];
  if (done.ticks == 0) return OK;
  l->pending[slot].ticks = 0;
  status st = l->domain->backend.device->wait(l->domain->store.device, slot, err);
  const char *pool = l->out.host[slot];
  for (int i = 0; i < done.ticks && st == OK; i++) {
    const int64_t tick = done.first_tick + (done.role == KERNEL_REVERSE ? done.ticks - 1 - i : i);
    const int due = lts_due(&l->domain->clusters, tick);
    if (done.role == KERNEL_REVERSE) feedback_collect(l->feedback, tick, due, pool);
    if (predicts(done.role) && !l->repeats) st = receivers_collect(l->receivers, l->domain, pool, tick, due, err);
    pool += done.role == KERNEL_REVERSE ? amount_bytes(l, due) : series_bytes(l, due);
  }
  return st;
}

static tick_plan start_tick(const launcher *l, const batch *b, int64_t tick) {
  return (tick_plan){tick, lts_due(&l->domain->clusters, tick), l->in.resident[b->slot] + b->in_bytes,
                     l->out.resident[b->slot] + b->out_bytes};
}

static void plan_send(const launcher *l, batch *b, const tick_plan *now) {
  b->handover = exchange_prepare(l->exchange, now->due);
  add_step(l, b, STEP_SEND, NO_STEP, now);
}

/* The cells of one tick are independent, and need only those of the tick before. These are the steps with which that
 * ended in each zone. No interior cell touches what a message brings, so none waits for one. */
typedef struct tick_ends {
  int border, interior;
} tick_ends;

static tick_ends plan_tick(const launcher *l, batch *b, kernel_role role, int64_t tick, tick_ends before) {
  const tick_plan now = start_tick(l, b, tick);
  if (predicts(role) && sources_are_active(l->sources, tick)) {
    sources_prepare(l->sources, l->domain, tick, now.due, l->in.host[b->slot] + b->in_bytes);
    b->in_bytes += amount_bytes(l, now.due);
  }
  if (predicts(role)) b->out_bytes += series_bytes(l, now.due);
  int packed = NO_STEP;
  if (exchange_is_due(l->exchange, tick)) {
    plan_step(l, b, role, ZONE_BORDER, before.interior, &now);
    if (predicts(role)) {
      packed = plan_step(l, b, KERNEL_PACK, ZONE_BORDER, NO_STEP, &now);
      plan_send(l, b, &now);
    }
  }
  return (tick_ends){packed, plan_step(l, b, role, ZONE_INTERIOR, before.border, &now)};
}

/* Whether a tick is the batch's last before the next exchange, and the exchange before it is in the batch too. If so,
 * gives that one's tick. */
static bool closes_exchange(const launcher *l, int64_t tick, int64_t first, int64_t end, int64_t *sent) {
  const int64_t period = l->exchange->period;
  if (period == 0) return false;
  *sent = tick - tick % period;
  return *sent >= first && (tick + 1 == end || tick + 1 == *sent + period);
}

static void plan_forwards(const launcher *l, batch *b, kernel_role role, int64_t first, int64_t end) {
  tick_ends before = {NO_STEP, NO_STEP};
  for (int64_t tick = first, sent = 0; tick < end; tick++) {
    before = plan_tick(l, b, role == KERNEL_PREDICT && tick > first ? KERNEL_UPDATE : role, tick, before);
    if (!predicts(role) || !closes_exchange(l, tick, first, end, &sent)) continue;
    const tick_plan then = start_tick(l, b, sent);
    add_step(l, b, STEP_RECEIVE, NO_STEP, &then);
    plan_step(l, b, KERNEL_UNPACK, ZONE_BORDER, NO_STEP, &then);
  }
}

static tick_ends plan_reverse_tick(const launcher *l, batch *b, int64_t tick, tick_ends before) {
  const tick_plan now = start_tick(l, b, tick);
  receivers_seed(l->receivers, l->domain, l->feedback->seeds, now.tick, now.due, l->in.host[b->slot] + b->in_bytes);
  b->in_bytes += series_bytes(l, now.due);
  b->out_bytes += amount_bytes(l, now.due);
  const int interior = plan_step(l, b, KERNEL_REVERSE, ZONE_INTERIOR, before.border, &now);
  if (!exchange_is_due(l->exchange, tick)) return (tick_ends){NO_STEP, interior};
  add_step(l, b, STEP_RECEIVE, NO_STEP, &now);
  plan_step(l, b, KERNEL_REVERSE_PACK, ZONE_BORDER, before.interior, &now);
  return (tick_ends){plan_step(l, b, KERNEL_REVERSE, ZONE_BORDER, NO_STEP, &now), interior};
}

static void plan_backwards(const launcher *l, batch *b, int64_t first, int64_t end) {
  tick_ends before = {NO_STEP, NO_STEP};
  for (int64_t tick = end - 1, sent = 0; tick >= first; tick--) {
    if (closes_exchange(l, tick, first, end, &sent)) {
      const tick_plan then = start_tick(l, b, sent);
      plan_step(l, b, KERNEL_REVERSE_UNPACK, ZONE_BORDER, NO_STEP, &then);
      plan_send(l, b, &then);
    }
    before = plan_reverse_tick(l, b, tick, before);
  }
}

status launcher_submit(launcher *l, kernel_role role, int64_t tick, int ticks, error *err) {
  const domain *d = l->domain;
  batch b; /* Its launches are many, and are not cleared: a CPU has a batch at every tick. */
  b.slot = l->slot;
  b.steps = 0;
  b.handover = NULL;
  b.in = &l->in;
  b.out = &l->out;
  b.in_bytes = b.out_bytes = 0;
  if (role == KERNEL_REVERSE) {
    plan_backwards(l, &b, tick, tick + ticks);
  } else {
    plan_forwards(l, &b, role, tick, tick + ticks);
  }
  const status st = d->backend.device->submit(d->store.device, &b, err);
  if (st != OK) return st;
  l->pending[b.slot] = (pending_batch){tick, ticks, role};
  l->slot = (b.slot + 1) % BATCH_SLOTS;
  return collect(l, l->slot, err);
}

status launcher_finish(launcher *l, error *err) {
  status st = OK;
  for (int i = 0; i < BATCH_SLOTS && st == OK; i++) st = collect(l, (l->slot + i) % BATCH_SLOTS, err);
  return st;
}

void launcher_free(launcher *l) {
  for (int kind = 0; kind < CELL_KINDS; kind++) {
    for (int role = 0; role < KERNEL_ROLES; role++) {
      free(l->bindings[kind][role].arguments);
      free(l->bindings[kind][role].layers);
    }
  }
  *l = (launcher){0};
}
