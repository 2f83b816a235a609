#include "passes/occupancy.h"

enum {
  BOUND_ARGUMENT_BYTES = 16, /* Of thread.h's tg_bound. */
  FEWEST_REGISTERS = 128     /* For a thread. Long stages spill with fewer. */
};

int bound_bytes(const kernel *k) {
  const int banks = k->machine.gpu->bank_bytes;
  return (k->argument_count * BOUND_ARGUMENT_BYTES + banks - 1) / banks * banks;
}

static int entry_bytes(const kernel *k) { return k->machine.tuning.width * k->machine.real_bytes; }

int64_t shared_bytes(const kernel *k) {
  return bound_bytes(k) + (k->machine.kind == MACHINE_GPU ? (int64_t)k->scratch * entry_bytes(k) : 0);
}

int room_for_two(const kernel *k) {
  const gpu_model *gpu = k->machine.gpu;
  return (gpu->unit_shared / 2 - gpu->reserved_shared - bound_bytes(k)) / entry_bytes(k);
}

static void halve(kernel *k) {
  gpu_tuning *t = &k->machine.tuning;
  t->width /= 2;
  if (t->threads % (2 * DEFAULT_THREADS) == 0) t->threads /= 2;
}

bool fits_at_narrowest(const kernel *k, int entries) {
  return bound_bytes(k) + (int64_t)entries * k->machine.real_bytes <= k->machine.gpu->block_shared;
}

void narrow_to_fit(kernel *k, int entries) {
  const int most_bytes = k->machine.gpu->block_shared - bound_bytes(k);
  while (entry_bytes(k) > SECTOR_BYTES && entries > room_for_two(k)) halve(k);
  while (k->machine.tuning.width > 1 && entries > most_bytes / entry_bytes(k)) halve(k);
}

int resident_blocks(const kernel *k) {
  const machine *m = &k->machine;
  if (m->tuning.resident > 0) return m->tuning.resident;
  const int64_t by_shared = m->gpu->unit_shared / (shared_bytes(k) + m->gpu->reserved_shared);
  const int64_t by_registers = m->gpu->unit_registers / (FEWEST_REGISTERS * m->tuning.threads);
  const int64_t blocks = by_shared < by_registers ? by_shared : by_registers;
  return blocks > 1 ? (int)blocks : 1;
}
