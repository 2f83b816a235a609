#include "solver/footprint.h"

#include "base/alloc.h"
#include "solver/domain/faces.h"
#include "solver/domain/layout.h"
#include "solver/domain/routes.h"

#include <stdlib.h>
#include <string.h>

static double bytes_of_one(const element_set *set, const tg_argument *a) {
  return (double)tg_bytes(set->program, a, set->program->lanes) / set->program->lanes;
}

/* Of one record of a pool, and of its adjoint. */
static double record_bytes(const element_set *set, const char *pool) {
  const int copies = set_adjoint_argument(set, pool) != NULL ? 2 : 1;
  return copies * bytes_of_one(set, set_argument(set, pool));
}

/* A stream's pool is not in the store. */
static bool has_own_records(const term *t, const char *pool) {
  for (int i = 0; i < MAX_SHARED_POOLS && t->shared_pools[i] != NULL; i++) {
    if (strcmp(t->shared_pools[i], pool) == 0) return false;
  }
  return t->stream == NULL || strcmp(t->stream->pool, pool) != 0;
}

static double entry_bytes(const element_set *set, const term *t) {
  const tg_argument *list = set_argument(set, t->list);
  if (list == NULL) return 0;
  double bytes = bytes_of_one(set, list);
  tg_access accesses[MAX_LIST_ACCESSES];
  const int count = set_list_accesses(set, t->list, accesses);
  for (int i = 0; i < count; i++) {
    const char *pool = set->kernel[KERNEL_UPDATE]->arguments[accesses[i].pool].name;
    if (has_own_records(t, pool)) bytes += record_bytes(set, pool);
  }
  return bytes;
}

footprint footprint_of_sets(const element_sets *sets, const element_sets *of_faces, const problem *p,
                            const lts_clusters *c) {
  const physics *known = p->physics;
  footprint f = {.problem = p, .clusters = c, .on_gpu = sets->set->kernel[KERNEL_UPDATE]->device != NULL};
  FOR_EACH_SET(set, sets) {
    int position = 0;
    while (known->equations[position] != set->equation) position++;
    cell_footprint *own = &f.of[set->order][position];
    for (int i = 0; i < set->array_count; i++) own->own_bytes += bytes_of_one(set, set->arrays[i]);
    own->slot_bytes = record_bytes(set, set->equation->slots);
    for (int n = 0; known->terms[n] != NULL; n++) own->entry_bytes[n] = entry_bytes(set, known->terms[n]);
    for (int law = 0; known->face_laws[law] != NULL; law++) {
      const char *pool = known->face_laws[law]->slots;
      if (set_argument(set, pool) != NULL) own->law_slot_bytes[law] = record_bytes(set, pool);
    }
  }
  for (int n = 0; n < of_faces->count; n++) {
    const element_set *set = &of_faces->set[n];
    f.face_bytes[n] = bytes_of_one(set, set_argument(set, "sent"));
    for (int i = 0; i < set->array_count; i++) f.face_bytes[n] += bytes_of_one(set, set->arrays[i]);
  }
  return f;
}

status footprint_find(const problem *p, footprint *out, error *err) {
  backend b = {0};
  element_sets sets, of_faces;
  TRY(backend_choose(p->backend, p->order, p->precision, &b, err));
  TRY(sets_find_kernels(p, &b, false, &sets, err));
  TRY(faces_find_kernels(p, &b, false, &of_faces, err));
  *out = footprint_of_sets(&sets, &of_faces, p, p->clusters);
  return OK;
}

status footprint_room(const problem *p, double *bytes, error *err) {
  backend b = {0};
  device *d = NULL;
  TRY(backend_choose(p->backend, p->order, p->precision, &b, err));
  status st = b.device->open(p, &d, err);
  if (st == OK) st = b.device->room(d, bytes, err);
  b.device->close(d);
  return st;
}

/* An inner face has at least one slot for each of its cells. Even in a slab, under a quarter of the faces are outer. */
double footprint_least_of_cell(const footprint *f, const material *stuff) {
  const problem *p = f->problem;
  int lowest = MIN_ORDER;
  while (!problem_has_order(p, lowest)) lowest++;
  const cell_footprint *own = &f->of[lowest][physics_equation_of(p->physics, stuff)];
  double bytes = own->own_bytes + (CELL_FACES - 1) * own->slot_bytes;
  for (int n = 0; n < MAX_TERMS; n++) {
    const term *t = p->physics->terms[n];
    if (p->term_data[n] != NULL && t->entries_of_material != NULL)
      bytes += t->entries_of_material(p->term_data[n], stuff) * own->entry_bytes[n];
  }
  return bytes;
}

static bool shares_rank(const problem *p, const int32_t *part_of, local_index cell, local_index other) {
  return other < p->mesh->cell_count && (part_of == NULL || part_of[other] == part_of[cell]);
}

static double slot_bytes(const cell_footprint *own, face_route route) {
  return route.law == NO_FACE_LAW ? own->slot_bytes : own->law_slot_bytes[route.law];
}

/* A face between two orders has a ring at each, and converts its slots. */
static double bytes_of_faces(const footprint *f, const int32_t *part_of, local_index cell, int equation_of) {
  const problem *p = f->problem;
  const int rate = f->clusters->rate;
  const int order = problem_order_of(p, cell);
  int indices = CELL_FACES; /* In the maps and lists of one phase. */
  double bytes = 0;
  for (int face = 0; face < CELL_FACES; face++) {
    const face_route route = route_of(p, f->clusters, p->physics->equations[equation_of], CELL_FACES * cell + face);
    if (route.slots == NULL) continue;
    const local_index other = p->mesh->neighbour_side[cell][face] / CELL_FACES;
    const int other_order = problem_order_of(p, other);
    double slots = slot_bytes(&f->of[order][equation_of], route);
    if (other_order != order) slots += slot_bytes(&f->of[other_order][equation_of], route);
    bytes += (shares_rank(p, part_of, cell, other) ? 0.5 : 1) * lts_ring_size(route.role, rate) * slots;
    if (route_is_listed(route)) indices += route_entry_size(route) * lts_parts(route.role, rate);
    if (other_order != order) indices += 2 * lts_parts(route.role, rate);
  }
  return bytes + (double)sizeof(int32_t) * indices * lts_phases(rate);
}

/* A face between two ranks is on both. */
static void add_group(const footprint *f, int number, const int32_t *part_of, const uint8_t *equation_of,
                      double *bytes) {
  const problem *p = f->problem;
  const face_group *g = p->face_groups[number];
  for (int64_t n = 0; n < 2 * g->count; n++) {
    const local_index side = g->sides[n / 2][n % 2];
    const local_index other_side = g->sides[n / 2][1 - n % 2];
    if (side == NO_SIDE || side / CELL_FACES >= p->mesh->cell_count) continue;
    const local_index cell = side / CELL_FACES;
    const int sides = other_side != NO_SIDE ? 2 : 1;
    const double whole = f->face_bytes[number] + sides * p->order * f->of[p->order][equation_of[cell]].slot_bytes;
    const double entries = 2.0 * sizeof(int32_t) * p->order * lts_phases(f->clusters->rate);
    const bool is_shared = sides == 2 && shares_rank(p, part_of, cell, other_side / CELL_FACES);
    bytes[cell] += (is_shared ? 0.5 : 1) * whole + entries;
  }
}

static void add_up(const footprint *f, const int32_t *part_of, uint8_t *equation_of, int32_t *entries, double *bytes) {
  const problem *p = f->problem;
#pragma omp parallel for schedule(static)
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    equation_of[cell] = (uint8_t)problem_equation_of(p, cell);
    bytes[cell] = f->of[problem_order_of(p, cell)][equation_of[cell]].own_bytes +
                  bytes_of_faces(f, part_of, cell, equation_of[cell]);
  }
  for (int n = 0; n < p->face_group_count; n++) add_group(f, n, part_of, equation_of, bytes);
  for (int n = 0; n < MAX_TERMS; n++) {
    if (p->term_data[n] == NULL) continue;
    layout_count_entries(p, n, entries);
    for (local_index cell = 0; cell < p->mesh->cell_count; cell++)
      bytes[cell] += entries[cell] * f->of[problem_order_of(p, cell)][equation_of[cell]].entry_bytes[n];
  }
}

status footprint_of_cells(const footprint *f, const int32_t *part_of, double **bytes, error *err) {
  const local_index count = f->problem->mesh->cell_count;
  uint8_t *equation_of = alloc_array(count, sizeof *equation_of);
  int32_t *entries = alloc_array(count, sizeof *entries);
  *bytes = equation_of != NULL && entries != NULL ? alloc_array(count, sizeof **bytes) : NULL;
  if (*bytes != NULL) add_up(f, part_of, equation_of, entries, *bytes);
  free(equation_of);
  free(entries);
  return *bytes != NULL ? OK : fail_memory(err);
}
