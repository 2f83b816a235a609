#include "solver/domain/flops.h"

#include "solver/domain/terms.h"

#include <string.h>

/* The term whose list it is, or NULL. */
static const active_term *term_of(const domain *d, const tg_argument *list) {
  FOR_EACH_TERM(t, d) {
    if (strcmp(t->term->list, list->name) == 0) return t;
  }
  return NULL;
}

/* A lane without a term may be on its list, to fill a block. */
static bool lane_works(const active_term *t, local_index cell) {
  return cell != IDLE_LANE && (t == NULL || term_is_in(t, cell));
}

static double list_flops(const domain *d, const element_set *set, const tg_argument *a, int64_t first, int64_t end) {
  const array *found = store_find(&d->store, set, a->name, 0);
  if (found == NULL) return 0;
  const tg_list *list = &found->list;
  const active_term *t = term_of(d, a);
  const int lanes = set->program->lanes;
  double flops = 0;
  for (int64_t block = first; block < end; block++) {
    for (int64_t layer = tg_list_begin(list, block); layer < tg_list_begin(list, block + 1); layer++) {
      const int64_t each = a->per_entry.flops + (layer == tg_list_begin(list, block) ? a->if_any.flops : 0);
      for (int lane = 0; lane < lanes; lane++) {
        const bool is_listed = list->entries[layer * a->size * lanes + lane] >= 0;
        if (is_listed && lane_works(t, set->cell[block * lanes + lane])) flops += (double)each;
      }
    }
  }
  return flops;
}

double flops_of_cluster(const domain *d, int cluster) {
  double flops = 0;
  FOR_EACH_SET(set, &d->sets) {
    const tg_kernel *k = set->kernel[KERNEL_UPDATE];
    flops += (double)set->cells[cluster] * (double)k->cost.flops;
    for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++) {
      for (zone z = 0; z < ZONES && a->storage == TG_LIST; z++)
        flops += list_flops(d, set, a, set->first_block[z][cluster], set->first_block[z][cluster + 1]);
    }
  }
  return flops;
}
