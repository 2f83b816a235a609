#include "passes/gpu_cost.h"

#include "passes/footprint.h"

#include <string.h>

enum { MOST_TOGETHER = 32 }; /* Banks. */

typedef struct movement {
  const kernel *k;
  uint8_t **seen; /* By tensor: bit 0 for a load and bit 1 for a store, in this stage. */
  int64_t entries;
} movement;

static void count_entry(void *data, const tensor *t, int address, bool write) {
  movement *m = data;
  if (t->storage == STORAGE_SHARED || (t->storage == STORAGE_TEMPORARY && m->k->machine.kind == MACHINE_GPU)) return;
  uint8_t *seen = &m->seen[t->id][address];
  m->entries += (*seen >> write & 1) == 0;
  *seen |= (uint8_t)(1 << write);
}

static int64_t bytes_moved(context *c, const kernel *k) {
  movement m = {k, NEW(c, uint8_t *, k->tensors.count), 0};
  for (int i = 0; i < k->tensors.count; i++) m.seen[i] = NEW(c, uint8_t, k->tensors.at[i]->size);
  int64_t record_bytes = 0;
  for (int n = 0; n < k->stages.count; n++) {
    const stage *s = &k->stages.at[n];
    if (s->ops->region != 0) continue;
    for (int i = 0; i < k->tensors.count; i++) memset(m.seen[i], 0, (size_t)k->tensors.at[i]->size);
    stage_visit(c, s, count_entry, &m);
    if (s->ops->pool == NULL) continue;
    const int64_t sectors = (s->ops->pool->size * k->machine.real_bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
    record_bytes += sectors * SECTOR_BYTES * (s->ops->accumulate ? 2 : 1) + (int64_t)sizeof(int32_t);
  }
  return record_bytes + m.entries * k->machine.real_bytes;
}

/* The iterations from `first` on that shared memory serves together take one pass for each different entry that they
 * want from the same banks. */
static int passes_for(const stage *s, location at, int64_t first, int together) {
  int addresses[MOST_TOGETHER], in_banks[MOST_TOGETHER] = {0}, most = 0;
  for (int i = 0; i < together && first + i < stage_iterations(s); i++) {
    addresses[i] = stage_address(s, at, first + i);
    int same = 0;
    while (addresses[same] != addresses[i]) same++;
    if (same == i && ++in_banks[addresses[i] % together] > most) most++;
  }
  return most;
}

static double bank_passes(const kernel *k) {
  const int entry_bytes = k->machine.tuning.width * k->machine.real_bytes;
  const int bank_bytes = k->machine.gpu->bank_bytes;
  const int together = entry_bytes < bank_bytes ? bank_bytes / entry_bytes : 1;
  double passes = 0, requests = 0;
  for (const stage *s = k->stages.at; s < k->stages.at + k->stages.count; s++) {
    for (int n = 0; n < s->steps.count && s->ops->region == 0; n++) {
      const step *st = &s->steps.at[n];
      if (st->kind != STEP_LOAD && st->kind != STEP_STORE) continue;
      if (s->streams.at[st->at.stream].tensor->storage != STORAGE_TEMPORARY) continue;
      for (int64_t i = 0; i < stage_iterations(s); i += together)
        passes += passes_for(s, st->at, i, together), requests++;
    }
  }
  return requests > 0 ? passes / requests : 1;
}

gpu_cost count_gpu_kernel(context *c, const kernel *k) {
  gpu_cost total = {.bytes_moved = bytes_moved(c, k), .plain_launches = 1, .bank_passes = 1};
  int plain_stages = 0;
  for (int i = 0; i < k->stages.count; i++) {
    const stage *s = &k->stages.at[i];
    total.naive_barriers += s->ops->kind < OP_WHEN;
    total.barriers += s->barrier_before;
    total.plain_barriers += s->barrier_before && s->ops->region == 0;
    plain_stages += s->ops->region == 0;
  }
  if (k->machine.kind == MACHINE_GPU_UNFUSED)
    return (gpu_cost){.bytes_moved = total.bytes_moved, .plain_launches = plain_stages, .bank_passes = 1};
  const int64_t entry_bytes = k->machine.tuning.width * k->machine.real_bytes;
  for (int i = k->argument_count; i < k->tensors.count; i++) {
    if (k->tensors.at[i]->offset >= 0) total.naive_shared_bytes += k->tensors.at[i]->size * entry_bytes;
  }
  total.shared_bytes = k->scratch * entry_bytes;
  if (k->stages.count > 0) total.bank_passes = bank_passes(k);
  return total;
}
