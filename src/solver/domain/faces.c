#include "solver/domain/faces.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "solver/domain/domain.h"
#include "solver/domain/probes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

status faces_find_kernels(const problem *p, const backend *b, bool adjoint, element_sets *out, error *err) {
  *out = (element_sets){.roles = KERNEL_UPDATE + 1};
  for (; out->count < p->face_group_count; out->count++) {
    const char *law = p->face_groups[out->count]->law;
    if (adjoint) return fail(err, BAD_INPUT, "an adjoint run cannot have faces with the law %s", law);
    if (b->faces == NULL)
      return fail(err, BAD_INPUT, "this build has no kernels of order %d for %s; add it to SEISSOLC_FACE_ORDERS",
                  p->order, law);
    char name[64];
    snprintf(name, sizeof name, "%s_step", law);
    element_set *set = &out->set[out->count];
    *set = (element_set){.number = FIRST_FACE_SET + out->count, .order = p->order, .program = b->faces};
    set->kernel[KERNEL_UPDATE] = tg_find_kernel(b->faces, name);
    if (set->kernel[KERNEL_UPDATE] == NULL) return fail(err, FAILED, "%s lacks the kernel %s", b->faces->name, name);
    set_add_arrays(set, set->kernel[KERNEL_UPDATE]);
  }
  return OK;
}

static bool is_own(const mesh *m, local_index side) { return side != NO_SIDE && side < CELL_FACES * m->cell_count; }

static local_index cell_of(const domain *d, const face_set *s, int64_t face) {
  return face_group_own_side(s->group, d->problem->mesh, face) / CELL_FACES;
}

static status mark_sides(domain *d, face_set *s, error *err) {
  const uint8_t number = (uint8_t)(s - d->faces.of + 1);
  for (int64_t face = 0; face < s->group->count; face++) {
    for (int which = 0; which < s->sides; which++) {
      const local_index side = s->group->sides[face][which];
      if (d->clusters.of_cell[side / CELL_FACES] != d->clusters.of_cell[cell_of(d, s, face)])
        return fail(err, FAILED, "a face with the law %s lies between two clusters", s->group->law);
      if (!domain_is_full(d, side / CELL_FACES))
        return fail(err, FAILED, "a face with the law %s has a cell of a lower order, or that starts late",
                    s->group->law);
      if (is_own(d->problem->mesh, side)) d->faces.place[side] = (face_place){(int32_t)face, number, (uint8_t)which};
    }
  }
  return OK;
}

/* Each cluster begins a new block. Within it, faces are in the order of their cells. */
static void place_elements(const domain *d, face_set *s) {
  element_set *set = s->set;
  const int lanes = set->program->lanes;
  for (int64_t face = 0; face < s->group->count; face++) set->cells[d->clusters.of_cell[cell_of(d, s, face)]]++;
  int64_t next[LTS_MAX_CLUSTERS];
  int64_t *first_block = set->first_block[ZONE_INTERIOR];
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) {
    next[k] = first_block[k] * lanes;
    first_block[k + 1] = first_block[k] + divide_up(set->cells[k], lanes);
  }
  set->elements = first_block[LTS_MAX_CLUSTERS] * lanes;
  FOR_EACH_SET(cells, &d->sets) {
    for (int64_t n = 0; n < CELL_FACES * cells->elements; n++) {
      const local_index cell = cells->cell[n / CELL_FACES];
      if (cell == IDLE_LANE) continue;
      const local_index side = CELL_FACES * cell + (local_index)(n % CELL_FACES);
      const face_place at = d->faces.place[side];
      if (at.set == s - d->faces.of + 1 && face_group_own_side(s->group, d->problem->mesh, at.face) == side)
        s->element_of[at.face] = (int32_t)next[d->clusters.of_cell[cell]]++;
    }
  }
}

static void list_own_sides(const domain *d, face_set *s) {
  for (local_index side = 0; side < CELL_FACES * d->problem->mesh->cell_count; side++) {
    const face_place at = d->faces.place[side];
    if (at.set == s - d->faces.of + 1) s->own[s->own_count++] = (own_side){side, s->element_of[at.face]};
  }
}

static status create_set(domain *d, int number, error *err) {
  const face_group *group = d->problem->face_groups[number];
  face_set *s = &d->faces.of[number];
  *s = (face_set){.group = group, .set = &d->faces.sets.set[number], .owner = {.domain = d, .work = s}};
  s->sides = set_argument(s->set, "sent")->size / d->problem->order;
  s->element_of = alloc_array(group->count, sizeof *s->element_of);
  s->first_slot = alloc_array(group->count, sizeof *s->first_slot);
  s->own = alloc_array(s->sides * group->count, sizeof *s->own);
  if (s->element_of == NULL || s->first_slot == NULL || s->own == NULL) return fail_memory(err);
  TRY(mark_sides(d, s, err));
  place_elements(d, s);
  list_own_sides(d, s);
  return OK;
}

status faces_create(domain *d, error *err) {
  if (d->faces.sets.count == 0) return OK;
  d->faces.place = alloc_array((int64_t)CELL_FACES * d->problem->mesh->cell_count, sizeof *d->faces.place);
  if (d->faces.place == NULL) return fail_memory(err);
  for (int n = 0; n < d->faces.sets.count; n++) TRY(create_set(d, n, err));
  return OK;
}

/* The idle lanes of a block repeat its first face, so that they divide by no zero. They have no slots. */
static void put_face(const face_set *s, const array *a, int64_t face, int cluster, const double *values) {
  const int lanes = s->set->program->lanes;
  const int64_t element = s->element_of[face];
  array_put(a, element, values);
  if (element % lanes != 0) return;
  const int64_t first_idle = s->set->first_block[ZONE_INTERIOR][cluster] * lanes + s->set->cells[cluster];
  for (int64_t idle = first_idle; idle < element + lanes; idle++) array_put(a, idle, values);
}

static status fill_array(domain *d, face_set *s, const tg_argument *shape, error *err) {
  array *a = NULL;
  TRY(store_add_elements(&d->store, s->set, shape->name, EVERY_PHASE, s->set->elements, &a, err));
  if (shape->mode != TG_READ) s->state[s->state_count++] = a;
  const bool is_step = strcmp(shape->name, "step") == 0;
  const face_array *given = face_group_find(s->group, shape->name);
  if (given == NULL && shape->mode != TG_READ) return OK;
  if (!is_step && (given == NULL || given->size != shape->size))
    return fail(err, FAILED, "nothing provides %s to the law %s", shape->name, s->group->law);
#pragma omp parallel for schedule(static)
  for (int64_t face = 0; face < s->group->count; face++) {
    const local_index cell = cell_of(d, s, face);
    const double step = domain_step(d, cell);
    put_face(s, a, face, d->clusters.of_cell[cell], is_step ? &step : given->values + face * given->size);
  }
  return OK;
}

static status fill_set(domain *d, face_set *s, error *err) {
  for (int i = 0; i < s->set->array_count; i++) TRY(fill_array(d, s, s->set->arrays[i], err));
  array *sent = NULL;
  TRY(store_add_elements(&d->store, s->set, "sent", EVERY_PHASE, s->set->elements, &sent, err));
  for (int64_t face = 0; face < s->group->count; face++) {
    int32_t slots[2 * MAX_ORDER];
    for (int k = 0; k < sent->shape->size; k++) slots[k] = s->first_slot[face] - 1 + k;
    tg_pack_map(s->set->program, sent->shape, sent->data, s->element_of[face], 1, slots);
  }
  return OK;
}

status faces_fill(domain *d, error *err) {
  for (int n = 0; n < d->faces.sets.count; n++) TRY(fill_set(d, &d->faces.of[n], err));
  return probes_create(d, err);
}

void faces_free(face_sets *f) {
  for (int n = 0; n < MAX_FACE_GROUPS; n++) {
    free(f->of[n].element_of);
    free(f->of[n].first_slot);
    free(f->of[n].own);
  }
  free(f->place);
  free(f->probes);
}

bool faces_carry(const face_sets *f, const array *a) {
  for (const face_set *s = f->of; s < f->of + f->sets.count; s++) {
    if (a->set == s->set) return a->shape->storage == TG_BATCHED && a->shape->mode != TG_READ;
  }
  return false;
}

static global_id side_id(const active_term *owner, int64_t record) {
  const face_set *s = owner->work;
  return border_side_id(owner->domain->problem->mesh, s->own[record].side);
}

static void get_state(const active_term *owner, int64_t record, double *numbers) {
  const face_set *s = owner->work;
  for (int i = 0; i < s->state_count; i++) {
    array_get(s->state[i], s->own[record].element, numbers);
    numbers += s->state[i]->shape->size;
  }
}

static void put_state(active_term *owner, int64_t record, const double *numbers) {
  const face_set *s = owner->work;
  for (int i = 0; i < s->state_count; i++) {
    array_put(s->state[i], s->own[record].element, numbers);
    numbers += s->state[i]->shape->size;
  }
}

state_part faces_state_part(face_set *s) {
  state_part part = {.name = s->group->law,
                     .count = s->own_count,
                     .key = side_id,
                     .get = get_state,
                     .put = put_state,
                     .owner = &s->owner};
  for (int i = 0; i < s->state_count; i++) part.size += s->state[i]->shape->size;
  return part;
}
