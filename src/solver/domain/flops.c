#include "solver/domain/flops.h"

#include "base/alloc.h"
#include "lts/starts.h"
#include "solver/domain/terms.h"

#include <stdlib.h>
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

static void add_list(const domain *d, const element_set *set, const tg_argument *a, double *of_cell) {
  const array *found = store_find(&d->store, set, a->name, 0);
  if (found == NULL) return;
  const tg_list *list = &found->list;
  const active_term *t = term_of(d, a);
  const int lanes = set->program->lanes;
  for (int64_t block = 0; block < set_blocks(set); block++) {
    for (int64_t layer = tg_list_begin(list, block); layer < tg_list_begin(list, block + 1); layer++) {
      const int64_t each = a->per_entry.flops + (layer == tg_list_begin(list, block) ? a->if_any.flops : 0);
      for (int lane = 0; lane < lanes; lane++) {
        const bool is_listed = list->entries[layer * a->size * lanes + lane] >= 0;
        const local_index cell = set->cell[block * lanes + lane];
        if (!is_listed || !lane_works(t, cell)) continue;
        of_cell[cell] += (double)each * (t != NULL ? domain_step(d, cell) / term_step(t, cell) : 1);
      }
    }
  }
}

static void add_lists(const domain *d, const element_sets *sets, double *of_cell) {
  FOR_EACH_SET(set, sets) {
    const tg_kernel *k = set->kernel[KERNEL_UPDATE];
    for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++) {
      if (a->storage == TG_LIST) add_list(d, set, a, of_cell);
    }
  }
}

/* The search begins at *last, since neighbours in a set are mostly alike. */
static status join_cohort(cohorts *all, cohort one, int64_t *last, error *err) {
  for (int64_t tried = 0; tried < all->count; tried++, *last = (*last + 1) % all->count) {
    cohort *found = &all->of[*last];
    if (found->cluster != one.cluster || found->start != one.start) continue;
    found->cells += one.cells;
    found->flops += one.flops;
    return OK;
  }
  cohort *grown = alloc_grow(all->of, &all->capacity, all->count + 1, sizeof *grown);
  if (grown == NULL) return fail_memory(err);
  all->of = grown;
  *last = all->count++;
  grown[*last] = one;
  return OK;
}

status cohorts_find(const domain *d, cohorts *out, error *err) {
  double *of_cell = alloc_array(d->problem->mesh->cell_count, sizeof *of_cell);
  if (of_cell == NULL) return fail_memory(err);
  add_lists(d, &d->sets, of_cell);
  add_lists(d, &d->conversions, of_cell);
  status st = OK;
  int64_t last = 0;
  FOR_EACH_SET(set, &d->sets) {
    for (const local_index *cell = set->cell; cell < set->cell + set->elements && st == OK; cell++) {
      if (*cell == IDLE_LANE) continue;
      const double flops = of_cell[*cell] + (double)set->kernel[KERNEL_UPDATE]->cost.flops;
      st = join_cohort(out, (cohort){d->clusters.of_cell[*cell], lts_start(&d->clusters, *cell), 1, flops}, &last, err);
    }
  }
  free(of_cell);
  return st;
}

stepping_work cohorts_work_before(const cohorts *all, const lts_clusters *c, int64_t tick) {
  stepping_work sum = {0};
  for (const cohort *own = all->of; own < all->of + all->count; own++) {
    const int64_t steps = lts_steps_between(c, own->cluster, own->start, tick);
    sum.updates += steps * own->cells;
    sum.flops += (double)steps * own->flops;
  }
  return sum;
}
