#include "solver/domain/conversions.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "solver/domain/routes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A slot to be converted. They are sorted by these members, in this order. */
typedef struct conversion {
  int32_t cluster, start, other_order, slot; /* The last is the first of its ring. */
  int32_t part, other_slot;
  local_index cell;
  lts_role role;
} conversion;

typedef struct conversion_list {
  conversion *at;
  int64_t count, capacity;
} conversion_list;

static int compare_conversions(const void *left, const void *right) {
  const conversion *a = left;
  const conversion *b = right;
  const int32_t order[] = {a->cluster - b->cluster, a->start - b->start, a->other_order - b->other_order,
                           a->slot - b->slot};
  for (int i = 0; i < COUNT_OF(order); i++) {
    if (order[i] != 0) return order[i];
  }
  return a->part - b->part;
}

/* Those into the pool of slots that belongs to a set of cells. */
static status list_conversions(const domain *d, const element_set *owner, const int32_t *first,
                               const int32_t *other_first, conversion_list *out, error *err) {
  const problem *p = d->problem;
  const lts_clusters *c = &d->clusters;
  for (local_index side = 0; side < CELL_FACES * p->mesh->cell_count; side++) {
    const local_index cell = side / CELL_FACES;
    const local_index other_side = mesh_neighbour_side(p->mesh, side);
    if (other_side == NO_SIDE || problem_order_of(p, cell) != owner->order) continue;
    const int other_order = problem_order_of(p, other_side / CELL_FACES);
    if (other_order == owner->order) continue;
    const face_route route = route_of(p, c, domain_set(d, cell)->equation, side);
    if (strcmp(route.slots, owner->equation->slots) != 0) continue;
    const int parts = lts_parts(route.role, c->rate);
    conversion *grown = alloc_grow(out->at, &out->capacity, out->count + parts, sizeof *grown);
    if (grown == NULL) return fail_memory(err);
    out->at = grown;
    const int32_t opens = max_int(lts_start(c, cell), lts_start(c, other_side / CELL_FACES));
    for (int part = 0; part < parts; part++) {
      grown[out->count++] = (conversion){c->of_cell[cell],      opens, other_order, first[side] - 1, part,
                                         other_first[side] - 1, cell,  route.role};
    }
  }
  if (out->count > 0) qsort(out->at, (size_t)out->count, sizeof *out->at, compare_conversions);
  return OK;
}

static status place_elements(const conversion_list *all, element_set *set, error *err) {
  const int lanes = set->program->lanes;
  int64_t *first_block = set->first_block[ZONE_INTERIOR];
  for (int64_t i = 0; i < all->count; i++) set->cells[all->at[i].cluster]++;
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) first_block[k + 1] = first_block[k] + divide_up(set->cells[k], lanes);
  set->elements = first_block[LTS_MAX_CLUSTERS] * lanes;
  set->cell = alloc_array(set->elements, sizeof *set->cell);
  set->block_start = alloc_array(set_blocks(set), sizeof *set->block_start);
  if (set->cell == NULL || set->block_start == NULL) return fail_memory(err);
  const conversion *next = all->at;
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) {
    for (int64_t element = first_block[k] * lanes; element < first_block[k + 1] * lanes; element++) {
      if (element % lanes == 0) set->block_start[element / lanes] = next->start;
      set->cell[element] = element < first_block[k] * lanes + set->cells[k] ? next++->cell : IDLE_LANE;
    }
  }
  return OK;
}

static status add_list(domain *d, const element_set *set, const conversion_list *all, int order, int phase,
                       error *err) {
  list_draft draft = {0};
  status st = OK;
  int64_t element = 0;
  for (int64_t n = 0; n < all->count && st == OK; n++, element++) {
    while (set->cell[element] == IDLE_LANE) element++;
    const conversion *c = &all->at[n];
    if (c->other_order != order) continue;
    const int32_t place = lts_ring_slot(c->role, d->clusters.rate, phase, c->part);
    st = list_draft_add(&draft, element, (int32_t[]){c->slot + place, c->other_slot + place}, 2, err);
  }
  char name[32];
  snprintf(name, sizeof name, "from_order_%d", order);
  if (st == OK && draft.count > 0) st = store_add_list(&d->store, set, name, phase, &draft, err);
  list_draft_free(&draft);
  return st;
}

static const tg_kernel *kernel_of(const element_set *owner, const char *ending) {
  char name[64];
  snprintf(name, sizeof name, "%s_%s", owner->equation->name, ending);
  return tg_find_kernel(owner->program, name);
}

/* The pool that the owner's cells would have at another order. */
static status add_other_slots(domain *d, const element_set *set, const element_set *owner, int order, error *err) {
  char name[32];
  snprintf(name, sizeof name, "slots_of_order_%d", order);
  array *pool = store_find(&d->store, sets_find(&d->sets, owner->equation, order), owner->equation->slots, 0);
  return store_add_alias(&d->store, set, name, pool, err);
}

static status add_set(domain *d, const element_set *owner, const conversion_list *all, error *err) {
  element_set *set = &d->conversions.set[d->conversions.count];
  *set = (element_set){
      .number = FIRST_CONVERSION_SET + d->conversions.count++, .order = owner->order, .program = owner->program};
  set->kernel[KERNEL_UPDATE] = kernel_of(owner, "convert");
  if (domain_has_adjoints(d)) set->kernel[KERNEL_REVERSE] = kernel_of(owner, "reverse_convert");
  TRY(place_elements(all, set, err));
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++) {
    if (order == set->order || !problem_has_order(d->problem, order)) continue;
    TRY(add_other_slots(d, set, owner, order, err));
    for (int phase = 0; phase < lts_phases(d->clusters.rate); phase++) TRY(add_list(d, set, all, order, phase, err));
  }
  return OK;
}

status conversions_create(domain *d, const int32_t *first, const int32_t *other_first, error *err) {
  if (d->problem->lower_orders == 0) return OK;
  FOR_EACH_SET(owner, &d->sets) {
    if (store_find(&d->store, owner, owner->equation->slots, 0)->set != owner) continue;
    conversion_list all = {0};
    status st = list_conversions(d, owner, first, other_first, &all, err);
    if (st == OK) st = add_set(d, owner, &all, err);
    free(all.at);
    if (st != OK) return st;
  }
  return sets_prepare(&d->conversions, &d->backend, err);
}
