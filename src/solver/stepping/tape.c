#include "solver/stepping/tape.h"

static int64_t blocks_of(const domain *d, cell_kind kind, zone z, int cluster) {
  const int64_t *first = d->layout.kind[kind].first_block[z];
  return first[cluster + 1] - first[cluster];
}

double tape_step_bytes(const domain *d, int cluster) {
  double bytes = 0;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    const tg_kernel *k = d->backend.kernel[kind][KERNEL_RECORD];
    const int64_t blocks = blocks_of(d, kind, ZONE_BORDER, cluster) + blocks_of(d, kind, ZONE_INTERIOR, cluster);
    for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++)
      bytes += a->is_tape ? (double)tg_bytes(k->program, a, blocks * k->program->lanes) : 0;
  }
  return bytes;
}

status tape_create(domain *d, int64_t ticks, tape *out, error *err) {
  *out = (tape){.ticks = ticks};
  status st = OK;
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    int64_t blocks = 0;
    for (zone z = 0; z < ZONES; z++) {
      for (int cluster = 0; cluster < d->clusters.count; cluster++) {
        out->first_block[kind][z][cluster] = blocks;
        blocks += reversal_tape_steps(&d->clusters, cluster, ticks) * blocks_of(d, kind, z, cluster);
      }
    }
    const tg_kernel *k = d->backend.kernel[kind][KERNEL_RECORD];
    for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count && st == OK; a++) {
      if (a->is_tape)
        st = store_add_elements(&d->store, kind, a->name, EVERY_PHASE, blocks * k->program->lanes, NULL, err);
    }
  }
  return st;
}

int64_t tape_shift(const tape *t, const domain *d, cell_kind kind, zone z, int cluster, int64_t tick) {
  const int64_t step = tick / d->clusters.period[cluster] % reversal_tape_steps(&d->clusters, cluster, t->ticks);
  return t->first_block[kind][z][cluster] + step * blocks_of(d, kind, z, cluster) -
         d->layout.kind[kind].first_block[z][cluster];
}
