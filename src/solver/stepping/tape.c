#include "solver/stepping/tape.h"

static int64_t blocks_of(const element_set *set, zone z, int cluster) {
  return set->first_block[z][cluster + 1] - set->first_block[z][cluster];
}

double tape_step_bytes(const domain *d, int cluster) {
  double bytes = 0;
  FOR_EACH_SET(set, &d->sets) {
    const tg_kernel *k = set->kernel[KERNEL_RECORD];
    const int64_t blocks = blocks_of(set, ZONE_BORDER, cluster) + blocks_of(set, ZONE_INTERIOR, cluster);
    for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++)
      bytes += a->is_tape ? (double)tg_bytes(k->program, a, blocks * k->program->lanes) : 0;
  }
  return bytes;
}

status tape_create(domain *d, int64_t ticks, tape *out, error *err) {
  *out = (tape){.ticks = ticks};
  FOR_EACH_SET(set, &d->sets) {
    int64_t blocks = 0;
    for (zone z = 0; z < ZONES; z++) {
      for (int cluster = 0; cluster < d->clusters.count; cluster++) {
        out->first_block[set->number][z][cluster] = blocks;
        blocks += reversal_tape_steps(&d->clusters, cluster, ticks) * blocks_of(set, z, cluster);
      }
    }
    const tg_kernel *k = set->kernel[KERNEL_RECORD];
    for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++) {
      if (a->is_tape)
        TRY(store_add_elements(&d->store, set, a->name, EVERY_PHASE, blocks * k->program->lanes, NULL, err));
    }
  }
  return OK;
}

int64_t tape_shift(const tape *t, const domain *d, const element_set *set, zone z, int cluster, int64_t tick) {
  const int64_t step = tick / d->clusters.period[cluster] % reversal_tape_steps(&d->clusters, cluster, t->ticks);
  return t->first_block[set->number][z][cluster] + step * blocks_of(set, z, cluster) - set->first_block[z][cluster];
}
