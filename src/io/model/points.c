/* Finds the one cell, on any rank, that each source and receiver belongs to. */
#include "model/model.h"

#include "base/alloc.h"
#include "base/hash.h"

#include <stdlib.h>

/* The lowest claim to a point wins. A claim is a cell's id, plus OTHER_SIDE if it is not of the wanted kind. */
static const int64_t OTHER_SIDE = INT64_C(1) << 62, NO_CLAIM = INT64_MAX;

static const double TOUCHING = 1e-9; /* A barycentric coordinate. */

static bool is_fluid(const model *m, local_index cell) { return m->materials.of_cell[cell].mu == 0; }

static int64_t claim_of(const model *m, const model_point *p) {
  return mesh_cell_id(&m->mesh, p->place.cell) + (is_fluid(m, p->place.cell) == p->prefers_fluid ? 0 : OTHER_SIDE);
}

static bool is_tied(const model *m, mesh_point place) {
  bool tied = false;
  for (int face = 0; face < CELL_FACES; face++) {
    const local_index twin = m->mesh.twin[place.cell][face];
    if (place.barycentric[face] > TOUCHING || twin == NO_SIDE) continue;
    tied |= is_fluid(m, twin / CELL_FACES) == is_fluid(m, place.cell);
  }
  return tied;
}

status model_locate(const model *m, const locator *cells, model_point *points, int64_t count, error *err) {
  const comm *ranks = m->problem.ranks;
  uint64_t hash = HASH_START;
  for (int64_t i = 0; i < count; i++) hash = hash_bytes(hash, points[i].position, sizeof points[i].position);
  if (!comm_same(ranks, hash))
    return fail(err, BAD_INPUT, "the ranks read different sources or receivers; give all the same files, not pipes");
  /* The owner tells all ranks two facts of each point: its group, and whether it is tied. */
  int64_t *claims = alloc_array(count, sizeof *claims), *facts = alloc_array(2 * count, sizeof *facts);
  const status st = comm_agree(ranks, claims && facts ? OK : fail_memory(err), err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < count; i++) {
    model_point *p = &points[i];
    p->is_own = locator_find_flagged(cells, p->position, !p->prefers_fluid, &p->place);
    claims[i] = p->is_own ? claim_of(m, p) : NO_CLAIM;
  }
  comm_reduce_integers(ranks, COMM_MIN, claims, count);
  for (int64_t i = 0; i < count; i++) {
    model_point *p = &points[i];
    p->is_own = p->is_own && claims[i] == claim_of(m, p);
    p->is_inside = claims[i] != NO_CLAIM;
    p->in_fluid = (claims[i] < OTHER_SIDE) == p->prefers_fluid;
    if (p->is_own) facts[2 * i] = m->mesh.group[p->place.cell], facts[2 * i + 1] = is_tied(m, p->place);
  }
  comm_reduce_integers(ranks, COMM_SUM, facts, 2 * count);
  for (int64_t i = 0; i < count; i++) points[i].group = (int32_t)facts[2 * i], points[i].is_tied = facts[2 * i + 1];
done:
  free(claims);
  free(facts);
  return st;
}

status model_check_inside(const model *m, const model_point *point, error *err) {
  if (point->is_inside) return OK;
  const double *position = point->position, *low = m->whole.box.low, *high = m->whole.box.high;
  bool within[3];
  for (int d = 0; d < 3; d++) within[d] = low[d] <= position[d] && position[d] <= high[d];
  const char *hint = "";
  if (within[0] && within[1] && within[2]) hint = "; it may be above the mesh's surface there, so lower it";
  if (position[2] > high[2] && -position[2] >= low[2]) hint = "; z is up, so a depth is negative";
  return fail(
      err, BAD_INPUT,
      "[%.10g, %.10g, %.10g] is outside the mesh, which spans x %.10g to %.10g, y %.10g to %.10g and z %.10g to "
      "%.10g m%s",
      position[0], position[1], position[2], low[0], high[0], low[1], high[1], low[2], high[2], hint);
}

status model_load_points(const node *config, model *m, error *err) {
  bool *solid = alloc_array(m->mesh.cell_count, sizeof *solid);
  locator *cells = NULL;
  status st = solid != NULL ? OK : fail_memory(err);
  for (local_index c = 0; c < m->mesh.cell_count && st == OK; c++) solid[c] = !is_fluid(m, c);
  if (st == OK) st = locator_create(&m->mesh, solid, &cells, err);
  st = comm_agree(m->problem.ranks, st, err);
  if (st == OK) locator_set_whole(cells, &m->whole.box);
  if (st == OK) st = model_load_sources(config, cells, m, err);
  if (st == OK) st = model_load_receivers(config, cells, m, err);
  locator_destroy(cells);
  free(solid);
  return st;
}

void model_points_free(model_points *points) {
  free(points->sources);
  free(points->indices);
  free(points->weights);
  free(points->terms);
  free(points->event.shown);
  stations_free(&points->stations);
  free(points->receivers);
}
