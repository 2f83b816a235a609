#include "solver/domain/layout.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/curve.h"
#include "solver/attenuation.h"
#include "solver/domain/border.h"

#include <stdlib.h>

/* Bits of `lists`, after one for each finer face and one for each face on a solid. */
enum {
  ON_SOURCES = 1 << 2 * CELL_FACES,
  ON_RECEIVERS = ON_SOURCES << 1,
  ON_WATCHED = ON_SOURCES << 2,
  ON_SPONGE = ON_SOURCES << 3,
  ON_MECHANISMS = ON_SOURCES << 4,
  ON_COMPENSATED = ON_SOURCES << 5,
  ON_SURVEYED = ON_SOURCES << 6
};

typedef struct sort_key {
  uint64_t curve;
  local_index cell;
  uint16_t lists;
  uint8_t cluster, zone;
} sort_key;

face_route layout_route(const problem *p, const lts_clusters *c, local_index cell, int face) {
  const local_index side = p->mesh->neighbour_side[cell][face];
  if (side == NO_SIDE) return ROUTE_NONE;
  const local_index other = side / CELL_FACES;
  if (material_kind(&p->materials[cell]) == CELL_ACOUSTIC && material_kind(&p->materials[other]) == CELL_ELASTIC) {
    return ROUTE_SOLID;
  }
  return c->of_cell[other] < c->of_cell[cell] ? ROUTE_FINER : ROUTE_DIRECT;
}

static int compare_keys(const void *left, const void *right) {
  const sort_key *a = left, *b = right;
  if (a->cluster != b->cluster) return a->cluster - b->cluster;
  if (a->lists != b->lists) return a->lists - b->lists;
  if (a->curve != b->curve) return a->curve < b->curve ? -1 : 1;
  return a->cell - b->cell;
}

static void fill_keys(const problem *p, const lts_clusters *c, const uint64_t *curve, sort_key *keys) {
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    unsigned lists = material_attenuates(&p->materials[cell]) ? ON_MECHANISMS : 0;
    if (problem_damps(p, cell)) lists |= ON_SPONGE;
    zone own = ZONE_INTERIOR;
    for (int face = 0; face < CELL_FACES; face++) {
      const face_route route = layout_route(p, c, cell, face);
      if (route >= ROUTE_FINER) lists |= 1U << (face + (route == ROUTE_SOLID ? CELL_FACES : 0));
      if (border_has_face(p->mesh, cell, face)) own = ZONE_BORDER;
    }
    keys[cell] = (sort_key){curve[cell], cell, (uint16_t)lists, c->of_cell[cell], (uint8_t)own};
  }
  for (int64_t i = 0; i < p->source_count; i++) keys[p->sources[i].place.cell].lists |= ON_SOURCES;
  for (int64_t i = 0; i < p->receiver_count; i++) keys[p->receivers[i].cell].lists |= ON_RECEIVERS;
  for (int64_t i = 0; i < p->compensated_count; i++) keys[p->compensated[i]].lists |= ON_COMPENSATED;
  for (int64_t i = 0; i < p->watched_count; i++) keys[p->watched[i] / CELL_FACES].lists |= ON_WATCHED;
  for (int n = 0; n < p->survey_count; n++) {
    const survey *s = &p->surveys[n];
    const bool is_sparse = s->cell_count < p->mesh->cell_count / 2;
    for (int64_t i = 0; i < s->cell_count && is_sparse; i++) keys[s->cells[i]].lists |= ON_SURVEYED;
  }
}

static status place_kind(const problem *p, const sort_key *keys, int lanes, cell_kind kind, layout *l, error *err) {
  kind_layout *own = &l->kind[kind];
  const local_index count = p->mesh->cell_count;
  int64_t cells[ZONES][LTS_MAX_CLUSTERS] = {{0}}, next[ZONES][LTS_MAX_CLUSTERS], blocks = 0;
  for (local_index i = 0; i < count; i++) cells[keys[i].zone][keys[i].cluster] += l->kind_of[keys[i].cell] == kind;
  for (zone z = 0; z < ZONES; z++) {
    own->first_block[z][0] = blocks;
    for (int k = 0; k < LTS_MAX_CLUSTERS; k++) {
      next[z][k] = blocks * lanes;
      blocks += divide_up(cells[z][k], lanes);
      own->first_block[z][k + 1] = blocks;
      own->cells[k] += cells[z][k];
    }
  }
  own->elements = blocks * lanes;
  own->cell = alloc_array(own->elements, sizeof *own->cell);
  if (own->cell == NULL) return fail_memory(err);
  for (int64_t element = 0; element < own->elements; element++) own->cell[element] = IDLE_LANE;
  for (local_index i = 0; i < count; i++) {
    if (l->kind_of[keys[i].cell] != kind) continue;
    const int64_t element = next[keys[i].zone][keys[i].cluster]++;
    own->cell[element] = keys[i].cell;
    l->element[keys[i].cell] = (local_index)element;
  }
  return OK;
}

status layout_create(const problem *p, const lts_clusters *c, int lanes, layout *out, error *err) {
  const local_index count = p->mesh->cell_count;
  *out = (layout){.element = alloc_array(count, sizeof *out->element),
                  .kind_of = alloc_array(count, sizeof *out->kind_of)};
  uint64_t *curve = alloc_array(count, sizeof *curve);
  sort_key *keys = alloc_array(count, sizeof *keys);
  status st = out->element != NULL && out->kind_of != NULL && curve != NULL && keys != NULL
                  ? mesh_curve_keys(p->mesh, curve, err)
                  : fail_memory(err);
  if (st == OK) {
    for (local_index cell = 0; cell < count; cell++) out->kind_of[cell] = (uint8_t)problem_cell_kind(p, cell);
    fill_keys(p, c, curve, keys);
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
  }
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++) st = place_kind(p, keys, lanes, kind, out, err);
  if (st != OK) layout_free(out);
  free(curve);
  free(keys);
  return st;
}

void layout_free(layout *l) {
  for (int kind = 0; kind < CELL_KINDS; kind++) free(l->kind[kind].cell);
  free(l->element);
  free(l->kind_of);
  *l = (layout){0};
}
