#include "solver/domain/layout.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/curve.h"
#include "solver/domain/border.h"
#include "solver/domain/routes.h"
#include "solver/face_group.h"
#include "solver/term.h"

#include <stdlib.h>
#include <string.h>

/* The bits of a key's `lists`: one for each face with a finer neighbour, for each under a law, for each term, and one
 * for the samplers. */
enum { FIRST_LAW_BIT = CELL_FACES, FIRST_TERM_BIT = 2 * CELL_FACES, SAMPLED_BIT = FIRST_TERM_BIT + MAX_TERMS };

typedef struct sort_key {
  uint64_t curve;
  local_index cell;
  uint32_t lists;
  int32_t start;
  uint8_t cluster, zone;
} sort_key;

static int compare_keys(const void *left, const void *right) {
  const sort_key *a = left;
  const sort_key *b = right;
  if (a->cluster != b->cluster) return a->cluster - b->cluster;
  if (a->lists != b->lists) return a->lists < b->lists ? -1 : 1;
  if (a->start != b->start) return a->start - b->start;
  if (a->curve != b->curve) return a->curve < b->curve ? -1 : 1;
  return a->cell - b->cell;
}

void layout_count_entries(const problem *p, int term_number, int32_t *entries) {
  const term *t = p->physics->terms[term_number];
  const void *data = p->term_data[term_number];
  if (t->count_entries != NULL) {
    memset(entries, 0, (size_t)p->mesh->cell_count * sizeof *entries);
    t->count_entries(data, p, entries);
    return;
  }
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++)
    entries[cell] = t->entries_of_material(data, problem_material(p, cell));
}

static status find_terms(const problem *p, layout *l, error *err) {
  int32_t *entries = alloc_array(p->mesh->cell_count, sizeof *entries);
  if (entries == NULL) return fail_memory(err);
  for (int n = 0; n < MAX_TERMS; n++) {
    if (p->term_data[n] == NULL) continue;
    layout_count_entries(p, n, entries);
    for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
      if (entries[cell] > 0) l->terms_of[cell] |= (uint16_t)layout_term_bit(n);
    }
  }
  free(entries);
  return OK;
}

static sort_key key_of(const problem *p, const lts_clusters *c, const layout *l, const equation *own,
                       local_index cell) {
  sort_key key = {.cell = cell,
                  .lists = (uint32_t)l->terms_of[cell] << FIRST_TERM_BIT,
                  .start = lts_start(c, cell),
                  .cluster = c->of_cell[cell],
                  .zone = ZONE_INTERIOR};
  for (int face = 0; face < CELL_FACES; face++) {
    const face_route route = route_of(p, c, own, CELL_FACES * cell + face);
    if (route_is_listed(route)) key.lists |= 1U << (route.law == NO_FACE_LAW ? face : FIRST_LAW_BIT + face);
    if (border_has_face(p->mesh, cell, face)) key.zone = ZONE_BORDER;
  }
  return key;
}

/* Their sides send through the lists of faces with a finer neighbour. */
static void mark_faces(const problem *p, const face_group *g, sort_key *keys) {
  for (int64_t n = 0; n < 2 * g->count; n++) {
    const local_index side = g->sides[n / 2][n % 2];
    if (side != NO_SIDE && side / CELL_FACES < p->mesh->cell_count)
      keys[side / CELL_FACES].lists |= 1U << side % CELL_FACES;
  }
}

static void fill_keys(const problem *p, const lts_clusters *c, const element_sets *sets, const uint64_t *curve,
                      layout *l, sort_key *keys) {
#pragma omp parallel for schedule(static)
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    const element_set *set = sets_of_cell(sets, p, cell);
    l->set_of[cell] = (uint8_t)set->number;
    keys[cell] = key_of(p, c, l, set->equation, cell);
    keys[cell].curve = curve[cell];
  }
  for (int n = 0; n < p->face_group_count; n++) mark_faces(p, p->face_groups[n], keys);
  for (int n = 0; n < p->sampler_count; n++) {
    const point_sampler *s = p->samplers[n];
    const bool is_sparse = s->cell_count < p->mesh->cell_count / 2;
    for (int64_t i = 0; i < s->cell_count && is_sparse; i++) keys[s->cells[i]].lists |= 1U << SAMPLED_BIT;
  }
}

static status place_set(local_index count, const sort_key *keys, element_set *set, const layout *l, error *err) {
  const int lanes = set->program->lanes;
  int64_t cells[ZONES][LTS_MAX_CLUSTERS] = {{0}}, next[ZONES][LTS_MAX_CLUSTERS], blocks = 0;
  for (local_index i = 0; i < count; i++)
    cells[keys[i].zone][keys[i].cluster] += l->set_of[keys[i].cell] == set->number;
  for (zone z = 0; z < ZONES; z++) {
    set->first_block[z][0] = blocks;
    for (int k = 0; k < LTS_MAX_CLUSTERS; k++) {
      next[z][k] = blocks * lanes;
      blocks += divide_up(cells[z][k], lanes);
      set->first_block[z][k + 1] = blocks;
      set->cells[k] += cells[z][k];
    }
  }
  set->elements = blocks * lanes;
  set->cell = alloc_array(set->elements, sizeof *set->cell);
  if (set->cell == NULL) return fail_memory(err);
  for (int64_t element = 0; element < set->elements; element++) set->cell[element] = IDLE_LANE;
  for (local_index i = 0; i < count; i++) {
    if (l->set_of[keys[i].cell] != set->number) continue;
    set->cell[next[keys[i].zone][keys[i].cluster]++] = keys[i].cell;
  }
  return OK;
}

typedef struct block_key {
  int32_t start;
  int64_t block;
} block_key;

static int compare_blocks(const void *left, const void *right) {
  const block_key *a = left;
  const block_key *b = right;
  return a->start != b->start ? a->start - b->start : compare_int64(a->block, b->block);
}

static void move_blocks(const lts_clusters *c, const local_index *cells, block_key *keys, element_set *set) {
  const int lanes = set->program->lanes;
  for (int64_t block = 0; block < set_blocks(set); block++) {
    keys[block] = (block_key){INT32_MAX, block};
    for (const local_index *cell = cells + block * lanes; cell < cells + (block + 1) * lanes; cell++) {
      if (*cell != IDLE_LANE) keys[block].start = min_int(keys[block].start, c->start[*cell]);
    }
  }
  for (zone z = 0; z < ZONES; z++) {
    for (const int64_t *first = set->first_block[z]; first < set->first_block[z] + c->count; first++)
      qsort(keys + first[0], (size_t)(first[1] - first[0]), sizeof *keys, compare_blocks);
  }
  for (int64_t block = 0; block < set_blocks(set); block++) {
    set->block_start[block] = keys[block].start;
    memcpy(set->cell + block * lanes, cells + keys[block].block * lanes, (size_t)lanes * sizeof *cells);
  }
}

static status sort_blocks(const lts_clusters *c, element_set *set, error *err) {
  local_index *before = set->cell;
  block_key *keys = alloc_array(set_blocks(set), sizeof *keys);
  set->cell = alloc_array(set->elements, sizeof *set->cell);
  set->block_start = alloc_array(set_blocks(set), sizeof *set->block_start);
  const bool has_memory = keys != NULL && set->cell != NULL && set->block_start != NULL;
  if (has_memory) move_blocks(c, before, keys, set);
  free(before);
  free(keys);
  return has_memory ? OK : fail_memory(err);
}

static status sort_cells(const problem *p, const lts_clusters *c, uint64_t *curve, sort_key *keys, element_sets *sets,
                         layout *l, error *err) {
  TRY(find_terms(p, l, err));
  TRY(mesh_curve_keys(p->mesh, curve, err));
  fill_keys(p, c, sets, curve, l, keys);
  qsort(keys, (size_t)p->mesh->cell_count, sizeof *keys, compare_keys);
  for (element_set *set = sets->set; set < sets->set + sets->count; set++) {
    TRY(place_set(p->mesh->cell_count, keys, set, l, err));
    if (c->start != NULL) TRY(sort_blocks(c, set, err));
    for (int64_t element = 0; element < set->elements; element++) {
      if (set->cell[element] != IDLE_LANE) l->element[set->cell[element]] = (local_index)element;
    }
  }
  return OK;
}

status layout_create(const problem *p, const lts_clusters *c, element_sets *sets, layout *out, error *err) {
  const local_index count = p->mesh->cell_count;
  *out = (layout){.set_of = alloc_array(count, sizeof *out->set_of),
                  .element = alloc_array(count, sizeof *out->element),
                  .terms_of = alloc_array(count, sizeof *out->terms_of)};
  uint64_t *curve = alloc_array(count, sizeof *curve);
  sort_key *keys = alloc_array(count, sizeof *keys);
  const bool has_memory = out->set_of && out->element && out->terms_of && curve && keys;
  const status st = has_memory ? sort_cells(p, c, curve, keys, sets, out, err) : fail_memory(err);
  free(curve);
  free(keys);
  return st;
}

void layout_free(layout *l, element_sets *sets) {
  sets_free(sets);
  free(l->set_of);
  free(l->element);
  free(l->terms_of);
  *l = (layout){0};
}
