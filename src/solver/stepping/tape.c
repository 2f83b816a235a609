#include "solver/stepping/tape.h"

static int64_t blocks_of(const element_set *set, zone z, int cluster) {
  return set->first_block[z][cluster + 1] - set->first_block[z][cluster];
}

static double tape_bytes(const tg_kernel *k, int64_t blocks) {
  double bytes = 0;
  for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++)
    bytes += a->is_tape ? (double)tg_bytes(k->program, a, blocks * k->program->lanes) : 0;
  return bytes;
}

void tape_find_sizes(const domain *d, reversal_sizes *sizes) {
  FOR_EACH_SET(set, &d->sets) {
    for (int k = 0; k < d->clusters.count; k++) {
      const int64_t blocks = blocks_of(set, ZONE_BORDER, k) + blocks_of(set, ZONE_INTERIOR, k);
      sizes->tape[k] += tape_bytes(set->kernel[KERNEL_RECORD], blocks);
    }
    sizes->last_tick += tape_bytes(set->kernel[KERNEL_RECORD_LAST], set_blocks(set));
  }
}

static status add_set(domain *d, const element_set *set, tape *t, error *err) {
  int64_t blocks = 0;
  for (zone z = 0; z < ZONES; z++) {
    for (int cluster = 0; cluster < d->clusters.count; cluster++) {
      t->first_block[set->number][z][cluster] = blocks;
      blocks += reversal_inner_steps(&d->clusters, cluster, t->ticks) * blocks_of(set, z, cluster);
    }
  }
  t->last_tick_block[set->number] = blocks;
  t->kept[set->number] = domain_kept_of(d, set);
  const tg_kernel *k = set->kernel[KERNEL_REVERSE];
  for (int i = 0; i < k->argument_count; i++) {
    const char *name = k->arguments[i].name;
    if (!k->arguments[i].is_tape) continue;
    const bool has_last_tick = tg_find_argument(set->kernel[KERNEL_RECORD_LAST], name) >= 0;
    if (!has_last_tick) t->jumps[set->number] = i;
    const int64_t elements = (blocks + (has_last_tick ? set_blocks(set) : 0)) * k->program->lanes;
    TRY(store_add_elements(&d->store, set, name, EVERY_PHASE, elements, NULL, err));
  }
  return OK;
}

status tape_create(domain *d, int64_t ticks, tape *out, error *err) {
  *out = (tape){.domain = d, .ticks = ticks};
  FOR_EACH_SET(set, &d->sets) TRY(add_set(d, set, out, err));
  return OK;
}

/* How many blocks a step lies on from where the layout has its cells. */
static int64_t shift_of(const tape *t, const element_set *set, tape_step s) {
  if (s.tick % t->ticks == 0) return t->last_tick_block[set->number];
  const int64_t earlier = s.tick % t->ticks / t->domain->clusters.period[s.cluster] - 1;
  const int64_t first = t->first_block[set->number][s.zone][s.cluster] + earlier * blocks_of(set, s.zone, s.cluster);
  return first - set->first_block[s.zone][s.cluster];
}

void tape_place(const tape *t, const element_set *set, const tg_kernel *k, tape_step step, void **table) {
  const int64_t shift = shift_of(t, set, step);
  for (int i = 0; i < k->argument_count; i++) {
    if (k->arguments[i].is_tape)
      table[i] = (char *)table[i] + shift * (int64_t)tg_bytes(k->program, &k->arguments[i], k->program->lanes);
  }
  if (k == set->kernel[KERNEL_REVERSE] && step.tick % t->ticks == 0)
    table[t->jumps[set->number]] = t->kept[set->number]->resident;
}
