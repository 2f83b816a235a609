#include "solver/domain/slots.h"

#include "base/alloc.h"
#include "solver/domain/conversions.h"
#include "solver/domain/routes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Record 0 of the pool `parts` is the whole step, and record 1 + j is part j of `rate`. */
enum { WHOLE_STEP = 0 };

/* The families of lists: `finer`, and then that of each law. */
enum { MAX_FAMILIES = 1 + MAX_FACE_LAWS };

typedef struct rings {
  domain *domain;
  int32_t *first;        /* By side: the first slot of its ring, plus 1. */
  int32_t *other_first;  /* The same for the neighbour's ring, which is another if their orders differ. */
  int32_t *coefficients; /* By side: its record in its law's pool, plus 1, or 0. */
} rings;

static face_route route_at(const domain *d, local_index side) {
  return route_of(d->problem, &d->clusters, domain_set(d, side / CELL_FACES)->equation, side);
}

static bool is_pool_of(const array *pool, const char *name, int order) {
  return pool->set->order == order && strcmp(pool->shape->name, name) == 0;
}

/* Gives a side's face the next ring of a pool, unless it has one there or neither of its sides uses that pool. */
static void add_ring(const rings *r, const array *pool, local_index side, int64_t *slots) {
  const domain *d = r->domain;
  if ((r->first[side] != 0 && r->other_first[side] != 0) || *slots >= INT32_MAX) return;
  const face_route route = route_at(d, side);
  if (route.slots == NULL) return;
  const mesh *m = d->problem->mesh;
  const local_index other_side = mesh_neighbour_side(m, side);
  const bool is_own =
      r->first[side] == 0 && is_pool_of(pool, route.slots, problem_order_of(d->problem, side / CELL_FACES));
  const bool is_others =
      r->other_first[side] == 0 && is_pool_of(pool, route.slots, problem_order_of(d->problem, other_side / CELL_FACES));
  if (!is_own && !is_others) return;
  if (is_own) r->first[side] = (int32_t)(*slots + 1);
  if (is_others) r->other_first[side] = (int32_t)(*slots + 1);
  if (!border_has_face(m, side / CELL_FACES, side % CELL_FACES)) {
    r->first[other_side] = r->other_first[side];
    r->other_first[other_side] = r->first[side];
  }
  *slots += lts_ring_size(route.role, d->clusters.rate);
}

/* NULL unless the side's face has a law with a state. */
static face_set *face_set_at(domain *d, local_index side, face_place *at) {
  if (d->faces.place == NULL) return NULL;
  *at = d->faces.place[side];
  return at->set > 0 ? &d->faces.of[at->set - 1] : NULL;
}

/* Such a face also has slots that each side sends to its law. */
static void add_face_slots(domain *d, const array *pool, local_index side, int64_t *slots) {
  face_place at;
  const face_set *s = face_set_at(d, side, &at);
  if (s == NULL || s->first_slot[at.face] != 0 || *slots >= INT32_MAX) return;
  if (!is_pool_of(pool, domain_set(d, side / CELL_FACES)->equation->slots, d->problem->order)) return;
  s->first_slot[at.face] = (int32_t)(*slots + 1);
  *slots += s->sides * d->problem->order;
}

static void add_slots(const rings *r, const array *pool, local_index side, int64_t *slots) {
  add_ring(r, pool, side, slots);
  add_face_slots(r->domain, pool, side, slots);
}

/* The rings that other ranks mirror come first. The rest lie in the order in which the cells reach them. */
static status add_rings(const rings *r, const element_set *owner, error *err) {
  domain *d = r->domain;
  const border *b = &d->border;
  const char *name = owner->equation->slots;
  array *pool = NULL;
  TRY(store_add_records_of(&d->store, owner, name, 0, &pool, err));
  pool->mirrored = alloc_array(b->link_count + 1, sizeof *pool->mirrored);
  if (pool->mirrored == NULL) return fail_memory(err);
  int64_t count = 0;
  for (int link = 0; link < b->link_count; link++) {
    for (int64_t i = b->first[link]; i < b->first[link + 1]; i++) add_slots(r, pool, b->side[i], &count);
    pool->mirrored[link + 1] = count;
  }
  FOR_EACH_SET(set, &d->sets) {
    if (store_find(&d->store, set, name, 0) != pool) continue;
    for (int64_t element = 0; element < set->elements; element++) {
      const local_index cell = set->cell[element];
      for (int face = 0; face < CELL_FACES && cell != IDLE_LANE; face++)
        add_slots(r, pool, CELL_FACES * cell + face, &count);
    }
  }
  return store_add_records_of(&d->store, owner, name, count, NULL, err);
}

static status add_parts(domain *d, error *err) {
  const int rate = d->clusters.rate;
  array *parts = NULL;
  FOR_EACH_SET(set, &d->sets) {
    TRY(store_need_records(&d->store, set, "parts", 1 + rate, &parts, err));
    for (int record = 0; record <= rate; record++) {
      const double from = record == WHOLE_STEP ? 0 : (record - 1.0) / rate;
      const double to = record == WHOLE_STEP ? 1 : (double)record / rate;
      double integral[MAX_ORDER];
      for (int j = 0; j < MAX_ORDER; j++) integral[j] = (pow(to, j + 1) - pow(from, j + 1)) / (j + 1);
      array_put(parts, record, integral);
    }
  }
  for (face_set *s = d->faces.of; s < d->faces.of + d->faces.sets.count; s++) {
    TRY(store_add_records(&d->store, "parts", d->problem->order, &parts, err));
    s->first_part = (int32_t)parts->count - d->problem->order;
    for (int k = 0; k < d->problem->order; k++) array_put(parts, s->first_part + k, s->group->parts[k]);
  }
  return OK;
}

static bool has_coefficients(const problem *p, const face_law *law, local_index side) {
  const local_index other_side = mesh_neighbour_side(p->mesh, side);
  if (other_side == NO_SIDE) return false;
  const material *own = problem_material(p, side / CELL_FACES);
  const material *other = problem_material(p, other_side / CELL_FACES);
  return law->applies(own, other) && law->has_coefficients(own, other);
}

static status add_coefficients(const rings *r, const face_law *law, error *err) {
  const problem *p = r->domain->problem;
  const local_index sides = CELL_FACES * p->mesh->cell_count;
  int32_t count = 0;
  for (local_index side = 0; side < sides; side++) {
    if (has_coefficients(p, law, side)) r->coefficients[side] = ++count;
  }
  array *pool = NULL;
  TRY(store_add_records(&r->domain->store, law->coefficients, count, &pool, err));
  for (local_index side = 0; side < sides && count > 0; side++) {
    if (!has_coefficients(p, law, side)) continue;
    const surroundings around = surroundings_of(p, side / CELL_FACES);
    double values[MAX_FACE_COEFFICIENTS] = {0};
    law->fill(&around, side % CELL_FACES, values);
    array_put(pool, r->coefficients[side] - 1, values);
  }
  return OK;
}

typedef struct route_drafts {
  list_draft of[MAX_FAMILIES][CELL_FACES];
} route_drafts;

static status route_to_law(domain *d, local_index side, list_draft *finer, error *err) {
  face_place at;
  const face_set *s = face_set_at(d, side, &at);
  const int order = d->problem->order;
  for (int k = 0; k < order && s != NULL; k++) {
    const int32_t entry[] = {s->first_slot[at.face] - 1 + at.which_side * order + k, s->first_part + k};
    TRY(list_draft_add(finer, d->layout.element[side / CELL_FACES], entry, 2, err));
  }
  return OK;
}

static status route_cell(const rings *r, local_index cell, int phase, const array *neighbours, route_drafts *drafts,
                         error *err) {
  const domain *d = r->domain;
  const int rate = d->clusters.rate;
  const int64_t element = d->layout.element[cell];
  int32_t direct[CELL_FACES] = {TG_NO_RECORD, TG_NO_RECORD, TG_NO_RECORD, TG_NO_RECORD};
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index side = CELL_FACES * cell + face;
    TRY(route_to_law(r->domain, side, &drafts->of[0][face], err));
    const face_route route = route_at(d, side);
    if (route.slots == NULL) continue;
    for (int part = 0; part < lts_parts(route.role, rate); part++) {
      const int32_t slot = r->first[side] - 1 + lts_ring_slot(route.role, rate, phase, part);
      const int32_t entry[] = {slot, route.role == LTS_COARSER ? 1 + part : WHOLE_STEP, r->coefficients[side] - 1};
      if (route_is_listed(route)) {
        TRY(list_draft_add(&drafts->of[1 + route.law][face], element, entry, route_entry_size(route), err));
      } else {
        direct[face] = slot;
      }
    }
  }
  tg_pack_map(neighbours->set->program, neighbours->shape, neighbours->data, element, 1, direct);
  return OK;
}

static status add_family(store *s, const element_set *set, const char *family, int phase, const list_draft *drafts,
                         error *err) {
  for (int face = 0; face < CELL_FACES; face++) {
    char name[64];
    snprintf(name, sizeof name, "%s_%d", family, face);
    if (set_argument(set, name) != NULL) TRY(store_add_list(s, set, name, phase, &drafts[face], err));
  }
  return OK;
}

static status route_set(const rings *r, const element_set *set, int phase, route_drafts *drafts, error *err) {
  store *s = &r->domain->store;
  array *neighbours = NULL;
  TRY(store_add_elements(s, set, "neighbour", phase, set->elements, &neighbours, err));
  for (int64_t element = 0; element < set->elements; element++) {
    if (set->cell[element] != IDLE_LANE) TRY(route_cell(r, set->cell[element], phase, neighbours, drafts, err));
  }
  TRY(add_family(s, set, "finer", phase, drafts->of[0], err));
  const face_law *const *laws = r->domain->problem->physics->face_laws;
  for (int law = 0; laws[law] != NULL; law++) TRY(add_family(s, set, laws[law]->list, phase, drafts->of[1 + law], err));
  return OK;
}

static status add_routes(const rings *r, const element_set *set, int phase, error *err) {
  route_drafts drafts = {0};
  const status st = route_set(r, set, phase, &drafts, err);
  for (int family = 0; family < MAX_FAMILIES; family++) {
    for (int face = 0; face < CELL_FACES; face++) list_draft_free(&drafts.of[family][face]);
  }
  return st;
}

static status add_all(const rings *r, error *err) {
  domain *d = r->domain;
  TRY(add_parts(d, err));
  for (const face_law *const *law = d->problem->physics->face_laws; *law != NULL; law++)
    TRY(add_coefficients(r, *law, err));
  FOR_EACH_SET(set, &d->sets) {
    if (store_find(&d->store, set, set->equation->slots, 0) == NULL) TRY(add_rings(r, set, err));
  }
  FOR_EACH_SET(set, &d->sets) {
    for (int phase = 0; phase < lts_phases(d->clusters.rate); phase++) TRY(add_routes(r, set, phase, err));
  }
  return conversions_create(d, r->first, r->other_first, err);
}

status slots_create(domain *d, error *err) {
  const int64_t sides = (int64_t)CELL_FACES * d->problem->mesh->cell_count;
  const rings r = {d, alloc_array(sides, sizeof *r.first), alloc_array(sides, sizeof *r.other_first),
                   alloc_array(sides, sizeof *r.coefficients)};
  const status st = r.first && r.other_first && r.coefficients ? add_all(&r, err) : fail_memory(err);
  free(r.first);
  free(r.other_first);
  free(r.coefficients);
  return st;
}
