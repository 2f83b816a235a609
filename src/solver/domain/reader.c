#include "solver/domain/reader.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <assert.h>
#include <string.h>

enum { ALIGNMENT = 64, MAX_ARGUMENTS = 24 };

/* What a launch takes to the device. */
typedef struct launch_table {
  tg_segment segment;
  void *arguments[MAX_ARGUMENTS];
  int64_t layers[MAX_ARGUMENTS];
  double numbers[MAX_ARGUMENTS];
} launch_table;

enum { TABLE_BYTES = MAX_READING_LAUNCHES * sizeof(launch_table), PADDING_BYTES = MAX_READING_LAUNCHES * ALIGNMENT };

void reader_reserve(domain *d, size_t bytes) {
  const size_t all = TABLE_BYTES + PADDING_BYTES + bytes;
  if (all > d->reading_bytes) d->reading_bytes = all;
}

static size_t scratch_bytes(const domain *d) {
  int64_t most = 0;
  FOR_EACH_SET(set, &d->sets) {
    for (kernel_role role = 0; role < FORWARD_ROLES; role++) {
      const tg_device_kernel *k = set->kernel[role]->device;
      if (k != NULL && role_reads(role)) most = max_int64(most, k->scratch_bytes * set_blocks(set));
    }
  }
  return (size_t)most;
}

size_t reader_device_bytes(const domain *d) { return d->reading_bytes + scratch_bytes(d); }

status reader_create(const domain *d, reader *out, error *err) {
  *out = (reader){.domain = d};
  const device_ops *ops = d->backend.device;
  TRY(ops->stage(d->store.device, TABLE_BYTES, &out->in, err));
  TRY(ops->stage(d->store.device, d->reading_bytes - TABLE_BYTES, &out->out, err));
  return scratch_bytes(d) > 0 ? ops->place(d->store.device, NULL, scratch_bytes(d), false, &out->scratch, err) : OK;
}

bool reader_has_room(const reader *r, size_t bytes) {
  return r->next.count < MAX_READING_LAUNCHES && TABLE_BYTES + r->next.out_bytes + bytes <= r->domain->reading_bytes;
}

static void bind_store(const domain *d, const reader_launch *wanted, const tg_kernel *k, launch_table *table) {
  const bool unfused = k->device != NULL && k->device->step_count > 0;
  for (int i = 0; i < k->argument_count; i++) {
    const array *a = store_find(&d->store, wanted->set, k->arguments[i].name, wanted->phase);
    table->arguments[i] = a != NULL ? a->resident : d->store.nothing;
    if (a != NULL && unfused) table->layers[i] = tg_list_most_layers(&a->list, wanted->first + wanted->blocks);
  }
}

const void *reader_add(reader *r, const reader_launch *wanted) {
  reading *next = &r->next;
  const tg_kernel *k = wanted->set->kernel[wanted->role];
  assert(reader_has_room(r, wanted->bytes) && k->argument_count <= MAX_ARGUMENTS);
  launch_table *table = (launch_table *)r->in.host[next->slot] + next->count;
  launch_table *resident = (launch_table *)r->in.resident[next->slot] + next->count;
  *table = (launch_table){.segment = {wanted->first + wanted->blocks, resident->arguments, 0}};
  bind_store(r->domain, wanted, k, table);
  for (const given_argument *g = wanted->given; g < wanted->given + COUNT_OF(wanted->given) && g->name != NULL; g++) {
    const int i = tg_find_argument(k, g->name);
    table->arguments[i] = g->resident != NULL ? g->resident : &resident->numbers[i];
    if (g->resident != NULL) continue;
    const float single = (float)g->number;
    const void *real = k->program->real_bytes == sizeof single ? (const void *)&single : &g->number;
    memcpy(&table->numbers[i], real, (size_t)k->program->real_bytes);
  }
  const size_t at = next->out_bytes;
  if (wanted->result != NULL) table->arguments[tg_find_argument(k, wanted->result)] = r->out.resident[next->slot] + at;
  next->out_bytes += round_up(wanted->bytes, ALIGNMENT);
  next->launches[next->count++] = (launch){.kernel = k,
                                           .segments = &resident->segment,
                                           .first = wanted->first,
                                           .blocks = wanted->blocks,
                                           .scratch = r->scratch,
                                           .layers = table->layers};
  return r->out.host[next->slot] + at;
}

status reader_submit(reader *r, error *err) {
  reading *next = &r->next;
  next->in = &r->in;
  next->out = &r->out;
  next->in_bytes = (size_t)next->count * sizeof(launch_table);
  const status st = r->domain->backend.device->read(r->domain->store.device, next, err);
  next->slot = (next->slot + 1) % BATCH_SLOTS;
  next->count = 0;
  next->out_bytes = 0;
  return st;
}

status reader_wait(const reader *r, int slot, error *err) {
  return r->domain->backend.device->wait_for_reading(r->domain->store.device, slot, err);
}

status reader_run(reader *r, error *err) {
  const int slot = r->next.slot;
  TRY(reader_submit(r, err));
  return reader_wait(r, slot, err);
}
