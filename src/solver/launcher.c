#include "solver/launcher.h"

#include "base/alloc.h"
#include "lts/schedule.h"

#include <stdlib.h>
#include <string.h>
#include <tensorgen/cuda.h>

enum { ALIGNMENT = 64, STAGING_GOAL = 32 << 20 };

static size_t aligned(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

/* A tick's share of the staging buffers. Going in: the sources' amounts, then for each kind a segment and a table of
 * arguments for each cluster. Coming out: the receivers' series. */
static size_t table_bytes(const tg_kernel *k, int due) {
  return aligned((size_t)due * (sizeof(tg_segment) + (size_t)k->argument_count * sizeof(void *)));
}

static size_t amount_bytes(const launcher *l, int due) { return aligned(sources_bytes(l->sources, l->domain, due)); }
static size_t series_bytes(const launcher *l, int due) {
  return aligned(receivers_bytes(l->receivers, l->domain, due));
}

static size_t most_in_bytes(const launcher *l) {
  const int all = l->domain->clusters.count;
  size_t bytes = amount_bytes(l, all);
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++)
    bytes += table_bytes(l->domain->backend.kernel[kind][KERNEL_UPDATE], all);
  return bytes;
}

/* Batches of a power of this, begun at a multiple of their length, differ only in what is due at their first tick. */
static int batch_base(const launcher *l) { return l->domain->clusters.rate > 1 ? l->domain->clusters.rate : 2; }

static status bind_arguments(launcher *l, cell_kind kind, kernel_role role, error *err) {
  const domain *d = l->domain;
  const tg_kernel *k = d->backend.kernel[kind][role];
  binding *b = &l->bindings[kind][role];
  *b = (binding){alloc_array((int64_t)l->phases * k->argument_count, sizeof *b->arguments),
                 alloc_array(k->argument_count, sizeof *b->layers), tg_find_argument(k, "amount"),
                 tg_find_argument(k, "series")};
  if (b->arguments == NULL || b->layers == NULL) return fail_memory(err);
  for (int phase = 0; phase < l->phases; phase++) {
    for (int i = 0; i < k->argument_count; i++) {
      if (i == b->amount || i == b->series) continue;
      const array *a = store_find(&d->store, kind, k->arguments[i].name, phase);
      if (a == NULL) return fail(err, FAILED, "nothing provides %s to the kernel %s", k->arguments[i].name, k->name);
      b->arguments[phase * k->argument_count + i] = a->resident;
      b->layers[i] = tg_list_most_layers(&a->list, tg_blocks(k->program, d->layout.kind[kind].elements));
    }
  }
  return OK;
}

/* Only an unfused GPU kernel keeps its temporaries in device memory. */
static size_t scratch_bytes(const domain *d, cell_kind kind) {
  int64_t most = 0;
  for (kernel_role role = 0; role < KERNEL_ROLES; role++) {
    const tg_device_kernel *k = d->backend.kernel[kind][role]->device;
    if (k != NULL && k->scratch_bytes > most) most = k->scratch_bytes;
  }
  return (size_t)(most * tg_blocks(d->backend.waves, d->layout.kind[kind].elements));
}

status launcher_create(domain *d, const sources *s, receivers *r, int64_t end_tick, launcher *out, error *err) {
  *out = (launcher){d, s, r, end_tick, .phases = lts_phases(d->clusters.rate), .batch_ticks = 1};
  const device_ops *ops = d->backend.device;
  const size_t in = most_in_bytes(out), series = series_bytes(out, d->clusters.count);
  for (int longer = batch_base(out); longer <= ops->batch_ticks && (size_t)longer * (in + series) <= STAGING_GOAL;
       longer *= batch_base(out)) {
    out->batch_ticks = longer;
  }
  const size_t ticks = (size_t)out->batch_ticks;
  double bytes = (double)store_bytes(&d->store) + (double)(ticks * (in + series));
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) bytes += (double)scratch_bytes(d, kind);

  status st = ops->require(d->store.device, bytes, err);
  if (st == OK) st = store_place(&d->store, err);
  if (st == OK) st = ops->stage(d->store.device, ticks * in, &out->in, err);
  if (st == OK) st = ops->stage(d->store.device, ticks * series, &out->out, err);
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++) {
    st = ops->place(d->store.device, NULL, scratch_bytes(d, kind), false, &out->scratch[kind], err);
    for (kernel_role role = 0; role < KERNEL_ROLES && st == OK; role++) st = bind_arguments(out, kind, role, err);
  }
  return st;
}

int launcher_batch_length(const launcher *l, int64_t tick, int64_t ticks) {
  int length = l->batch_ticks;
  while (length > 1 && (length > ticks || tick % length != 0)) length /= batch_base(l);
  return length;
}

/* Writes one kind's segments and tables at the end of the batch's input. */
static launch plan_launch(const launcher *l, batch *b, cell_kind kind, kernel_role role, int64_t tick, int due,
                          void *amount, void *series) {
  const domain *d = l->domain;
  const tg_kernel *k = d->backend.kernel[kind][role];
  const binding *bound = &l->bindings[kind][role];
  const int64_t *first_block = d->layout.kind[kind].first_block;
  tg_segment *segments = (tg_segment *)(l->in.host[b->slot] + b->in_bytes);
  const tg_segment *resident = (const tg_segment *)(l->in.resident[b->slot] + b->in_bytes);
  for (int cluster = 0; cluster < due; cluster++) {
    const int64_t phase = tick / d->clusters.period[cluster] % l->phases;
    void **table = (void **)(segments + due) + cluster * k->argument_count;
    memcpy(table, bound->arguments + phase * k->argument_count, (size_t)k->argument_count * sizeof *table);
    if (bound->amount >= 0) table[bound->amount] = amount;
    if (bound->series >= 0) table[bound->series] = series;
    segments[cluster] =
        (tg_segment){first_block[cluster + 1], (void *const *)(resident + due) + cluster * k->argument_count};
  }
  b->in_bytes += table_bytes(k, due);
  return (launch){k, resident, first_block[due], l->scratch[kind], bound->layers};
}

static bool predicts(kernel_role role) { return role == KERNEL_UPDATE || role == KERNEL_PREDICT; }

static status collect(launcher *l, int slot, error *err) {
  const pending_batch done = l->pending[slot];
  if (done.ticks == 0) return OK;
  l->pending[slot].ticks = 0;
  status st = l->domain->backend.device->wait(l->domain->store.device, slot, err);
  const char *series = l->out.host[slot];
  for (int64_t tick = done.first_tick; tick < done.first_tick + done.ticks && done.samples && st == OK; tick++) {
    const int due = lts_due(&l->domain->clusters, tick);
    st = receivers_collect(l->receivers, l->domain, series, tick, due, l->end_tick, err);
    series += series_bytes(l, due);
  }
  return st;
}

status launcher_submit(launcher *l, kernel_role first, int64_t tick, int ticks, error *err) {
  const domain *d = l->domain;
  batch b;
  b.slot = l->slot, b.ticks = ticks, b.in = &l->in, b.out = &l->out, b.in_bytes = b.out_bytes = 0;
  for (int i = 0; i < ticks; i++) {
    const kernel_role role = i == 0 ? first : KERNEL_UPDATE;
    const int due = lts_due(&d->clusters, tick + i);
    void *amount = l->in.resident[b.slot] + b.in_bytes, *series = l->out.resident[b.slot] + b.out_bytes;
    if (predicts(role)) {
      sources_prepare(l->sources, d, tick + i, due, l->in.host[b.slot] + b.in_bytes);
      b.in_bytes += amount_bytes(l, due);
      b.out_bytes += series_bytes(l, due);
    }
    for (cell_kind kind = 0; kind < CELL_KINDS; kind++)
      b.launches[i][kind] = plan_launch(l, &b, kind, role, tick + i, due, amount, series);
  }
  const status st = d->backend.device->submit(d->store.device, &b, err);
  if (st != OK) return st;
  l->pending[b.slot] = (pending_batch){tick, ticks, predicts(first)};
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
    for (int role = 0; role < KERNEL_ROLES; role++)
      free(l->bindings[kind][role].arguments), free(l->bindings[kind][role].layers);
  }
  *l = (launcher){0};
}
