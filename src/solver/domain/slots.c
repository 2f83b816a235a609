#include "solver/domain/slots.h"

#include "base/alloc.h"
#include "lts/schedule.h"
#include "solver/domain/coefficients.h"

#include <stdio.h>
#include <stdlib.h>

/* Record 0 of the pool `parts` is the whole step, and record 1 + j is part j of `rate`. */
enum { WHOLE_STEP = 0, LIST_ROUTES = 2, POOLS = 2 };

static const char *const pool_names[POOLS] = {"slots", "fluid_slots"};
static const char *const list_names[LIST_ROUTES] = {"finer", "solid"};

typedef struct rings {
  const problem *p;
  const lts_clusters *c;
  const border *border;
  store *s;
  int32_t *first; /* By side: the first slot of its ring, plus 1. */
  int32_t *lean;  /* By side: its record in the pool `lean`, plus 1, or 0. */
} rings;

static lts_role role_of(const rings *r, local_index side, local_index neighbour_side) {
  const int own = r->c->of_cell[side / CELL_FACES], other = r->c->of_cell[neighbour_side / CELL_FACES];
  if (own != other) return own < other ? LTS_FINER : LTS_COARSER;
  return border_side_id(r->p->mesh, side) < border_side_id(r->p->mesh, neighbour_side) ? LTS_FIRST : LTS_SECOND;
}

/* Gives a side's face the next ring, unless it has one or uses another pool: a face on a solid uses the solids'. */
static void add_ring(const rings *r, cell_kind kind, local_index side, int64_t *slots) {
  const local_index cell = side / CELL_FACES, neighbour_side = mesh_neighbour_side(r->p->mesh, side);
  if (neighbour_side == NO_SIDE || r->first[side] != 0 || *slots >= INT32_MAX) return;
  const cell_kind own = material_kind(&r->p->materials[cell]),
                  other = material_kind(&r->p->materials[neighbour_side / CELL_FACES]);
  if (kind != (own == other ? own : CELL_ELASTIC)) return;
  r->first[side] = (int32_t)(*slots + 1);
  if (!border_has_face(r->p->mesh, cell, side % CELL_FACES)) r->first[neighbour_side] = r->first[side];
  *slots += lts_ring_size(role_of(r, side, neighbour_side), r->c->rate);
}

/* The rings that other ranks mirror come first. The rest lie in the order in which the cells reach them. */
static status add_rings(const rings *r, cell_kind kind, error *err) {
  const border *b = r->border;
  int64_t slots = 0, *mirrored = alloc_array(b->link_count + 1, sizeof *mirrored);
  if (mirrored == NULL) return fail_memory(err);
  for (int link = 0; link < b->link_count; link++) {
    for (int64_t i = b->first[link]; i < b->first[link + 1]; i++) add_ring(r, kind, b->side[i], &slots);
    mirrored[link + 1] = slots;
  }
  for (const kind_layout *own = r->s->layout->kind; own < r->s->layout->kind + CELL_KINDS; own++) {
    for (int64_t element = 0; element < own->elements; element++) {
      const local_index cell = own->cell[element];
      if (cell == IDLE_LANE || material_kind(&r->p->materials[cell]) != kind) continue;
      for (int face = 0; face < CELL_FACES; face++) add_ring(r, kind, CELL_FACES * cell + face, &slots);
    }
  }
  array *pool = NULL;
  const status st = store_add_pool(r->s, pool_names[kind], slots, &pool, err);
  if (st == OK) {
    pool->mirrored = mirrored;
  } else {
    free(mirrored);
  }
  return st;
}

static status add_parts(const rings *r, error *err) {
  const int rate = r->c->rate;
  array *parts = NULL;
  const status st = store_add_pool(r->s, "parts", 1 + rate, &parts, err);
  for (int record = 0; record <= rate && st == OK; record++) {
    const double from = record == WHOLE_STEP ? 0 : (record - 1.0) / rate,
                 to = record == WHOLE_STEP ? 1 : (double)record / rate;
    double integral[MAX_ORDER];
    for (int j = 0; j < MAX_ORDER; j++) integral[j] = (pow(to, j + 1) - pow(from, j + 1)) / (j + 1);
    store_put(r->s, parts, record, integral);
  }
  return st;
}

/* A record for each side of a fluid that lies on an anisotropic solid. */
static status add_leans(const rings *r, error *err) {
  const local_index sides = CELL_FACES * r->p->mesh->cell_count;
  int32_t count = 0;
  for (local_index side = 0; side < sides; side++) {
    if (coefficients_side_leans(r->p, side)) r->lean[side] = ++count;
  }
  array *leans = NULL;
  const status st = store_add_pool(r->s, "lean", count, &leans, err);
  for (local_index side = 0; side < sides && st == OK && count > 0; side++) {
    if (r->lean[side] == 0) continue;
    const surroundings around = surroundings_of(r->p, side / CELL_FACES);
    store_put(r->s, leans, r->lean[side] - 1, coefficients_lean(&around, side % CELL_FACES).direction);
  }
  return st;
}

static status route_cell(const rings *r, local_index cell, int phase, const array *neighbour_sides,
                         list_draft drafts[LIST_ROUTES][CELL_FACES], error *err) {
  const int rate = r->c->rate;
  const int64_t element = r->s->layout->element[cell];
  int32_t direct[CELL_FACES] = {TG_NO_RECORD, TG_NO_RECORD, TG_NO_RECORD, TG_NO_RECORD};
  status st = OK;
  for (int face = 0; face < CELL_FACES; face++) {
    const face_route route = layout_route(r->p, r->c, cell, face);
    if (route == ROUTE_NONE) continue;
    const local_index side = CELL_FACES * cell + face;
    const lts_role role = role_of(r, side, r->p->mesh->neighbour_side[cell][face]);
    for (int part = 0; part < lts_parts(role, rate) && st == OK; part++) {
      /* The slot, the part of the step, and for ROUTE_SOLID the lean. */
      const int32_t entry[3] = {r->first[side] - 1 + lts_ring_slot(role, rate, phase, part),
                                role == LTS_COARSER ? 1 + part : WHOLE_STEP, r->lean[side] - 1};
      if (route == ROUTE_DIRECT) {
        direct[face] = entry[0];
      } else {
        st = list_draft_add(&drafts[route - ROUTE_FINER][face], element, entry, route == ROUTE_SOLID ? 3 : 2, err);
      }
    }
  }
  tg_pack_map(r->s->backend->waves, neighbour_sides->shape, neighbour_sides->data, element, 1, direct);
  return st;
}

static status add_routes(const rings *r, cell_kind kind, int phase, error *err) {
  const kind_layout *own = &r->s->layout->kind[kind];
  list_draft drafts[LIST_ROUTES][CELL_FACES] = {{{0}}};
  array *neighbour_sides = NULL;
  status st = store_add_elements(r->s, kind, "neighbour", phase, own->elements, &neighbour_sides, err);
  for (int64_t element = 0; element < own->elements && st == OK; element++) {
    if (own->cell[element] != IDLE_LANE) st = route_cell(r, own->cell[element], phase, neighbour_sides, drafts, err);
  }
  for (int list = 0; list < LIST_ROUTES; list++) {
    for (int face = 0; face < CELL_FACES; face++) {
      char name[16];
      snprintf(name, sizeof name, "%s_%d", list_names[list], face);
      const bool wanted = backend_argument(r->s->backend, kind, name) != NULL;
      if (st == OK && wanted) st = store_add_list(r->s, kind, name, phase, &drafts[list][face], err);
      list_draft_free(&drafts[list][face]);
    }
  }
  return st;
}

status slots_create(const problem *p, const lts_clusters *c, const border *b, store *s, error *err) {
  const int64_t sides = (int64_t)CELL_FACES * p->mesh->cell_count;
  const rings r = {p, c, b, s, alloc_array(sides, sizeof *r.first), alloc_array(sides, sizeof *r.lean)};
  status st = r.first != NULL && r.lean != NULL ? add_parts(&r, err) : fail_memory(err);
  if (st == OK) st = add_leans(&r, err);
  for (int pool = 0; pool < POOLS && st == OK; pool++) st = add_rings(&r, (cell_kind)pool, err);
  for (cell_kind kind = 0; kind < CELL_KINDS; kind++) {
    for (int phase = 0; phase < lts_phases(c->rate) && st == OK; phase++) st = add_routes(&r, kind, phase, err);
  }
  free(r.first);
  free(r.lean);
  return st;
}
