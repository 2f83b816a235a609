/* Which sources are spread (physics/spread.h), and the steps of the cells whose sources stay points.
 *
 * The errors of many like points cancel but for a part that is of first order in the step, and spreading each would
 * cost more than the run. */
#include "setup/sources_shares.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/resolution.h"
#include "physics/material.h"
#include "physics/spread.h"
#include "setup/foci.h"

#include <stdlib.h>

/* A point is one of many if there are more than these in its cell, or in all, and it has less than its part of them. */
enum { MANY_IN_CELL = 8, MANY_IN_ALL = 2000 };

static const double ON_FACE = 0.02; /* A barycentric coordinate. */

double sources_step(const model *m, double resolved, bool is_on_face) {
  static const double periods_on_face = 0.003, periods_inside = 0.006;
  return (is_on_face ? periods_on_face : periods_inside) / (m->points.band > 0 ? m->points.band : resolved);
}

typedef struct sort_key {
  global_id cell;
  int64_t point;
} sort_key;

static int by_cell(const void *left, const void *right) {
  const sort_key *a = left, *b = right;
  return a->cell != b->cell ? compare_int64(a->cell, b->cell) : compare_int64(a->point, b->point);
}

static int by_point(const void *left, const void *right) {
  return compare_int64(((const spread_point *)left)->point, ((const spread_point *)right)->point);
}

static bool is_on_face(const model_point *p) {
  const double *b = p->place.barycentric;
  return fmin(fmin(b[0], b[1]), fmin(b[2], b[3])) < ON_FACE;
}

/* For the points of one cell. */
static void choose_in_cell(source_list *l, const mesh *cells, const sort_key *keys, int64_t count, double least,
                           double *steps) {
  double total = 0;
  for (int64_t i = 0; i < count; i++) total += l->points[keys[i].point].strength;
  if (count > MANY_IN_CELL) least = fmax(least, total / MANY_IN_CELL);
  int64_t left = 0, on_faces = 0;
  for (int64_t i = 0; i < count; i++) {
    const model_point *p = &l->points[keys[i].point];
    if (p->strength > least && l->spread_count < MANY_IN_ALL) {
      l->spreads[l->spread_count++].point = keys[i].point;
    } else if (p->is_own) {
      left++;
      on_faces += is_on_face(p);
    }
  }
  if (left == 0) return;
  const local_index cell = l->points[keys->point].place.cell;
  steps[cell] =
      sources_step(l->m, model_resolved_frequency(l->m, cells, cell, l->m->problem.order), 2 * on_faces > left);
}

static status choose(source_list *l, const mesh *cells, double *steps) {
  sort_key *keys = alloc_array(l->point_count, sizeof *keys);
  l->spreads = alloc_array(min_int64(l->point_count, MANY_IN_ALL), sizeof *l->spreads);
  if (keys == NULL || l->spreads == NULL) {
    free(keys);
    return fail_memory(l->err);
  }
  int64_t count = 0;
  double total = 0;
  for (int64_t i = 0; i < l->point_count; i++) {
    if (l->points[i].outcome != POINT_FOUND) continue;
    keys[count++] = (sort_key){l->points[i].cell, i};
    total += l->points[i].strength;
  }
  qsort(keys, (size_t)count, sizeof *keys, by_cell);
  for (int64_t first = 0, end = 0; first < count; first = end) {
    while (end < count && keys[end].cell == keys[first].cell) end++;
    choose_in_cell(l, cells, keys + first, end - first, count > MANY_IN_ALL ? total / MANY_IN_ALL : -1, steps);
  }
  qsort(l->spreads, (size_t)l->spread_count, sizeof *l->spreads, by_point);
  free(keys);
  return OK;
}

static status choose_foci(source_list *l, const model_foci *foci) {
  l->spreads = alloc_array(foci->count, sizeof *l->spreads);
  if (l->spreads == NULL) return fail_memory(l->err);
  for (int64_t i = foci->first; i < l->point_count; i++)
    if (l->points[i].outcome == POINT_FOUND) l->spreads[l->spread_count++].point = i;
  return OK;
}

/* Each point's owner tells all ranks of its cell. */
static status describe_cells(source_list *l, const mesh *cells) {
  enum { EDGE, RHO, LAMBDA, MU, QP, QS, FACTS };
  const model *m = l->m;
  double(*facts)[FACTS] = alloc_array(l->spread_count, sizeof *facts);
  const status st = comm_agree(m->problem.ranks, facts != NULL ? OK : fail_memory(l->err), l->err);
  if (st != OK) goto done;
  for (int i = 0; i < l->spread_count; i++) {
    const model_point *p = &l->points[l->spreads[i].point];
    if (!p->is_own) continue;
    const material *own = &m->materials.of_cell[p->place.cell];
    const double edge = mesh_longest_edge(cells, p->place.cell);
    memcpy(facts[i], (double[]){edge, own->rho, own->lambda, own->mu, own->qp, own->qs}, sizeof facts[i]);
  }
  comm_reduce_reals(m->problem.ranks, COMM_SUM, facts[0], (int64_t)FACTS * l->spread_count);
  for (int i = 0; i < l->spread_count; i++) {
    spread_point *s = &l->spreads[i];
    const double *f = facts[i];
    s->rock = (material){f[RHO], f[LAMBDA], f[MU], f[QP], f[QS], model_stiffness_of(m, l->points[s->point].group)};
    s->radius = spread_radius(m->problem.order, f[EDGE]);
    s->resolved = resolution_frequency(f[EDGE], material_slowest_speed(&s->rock), m->problem.order);
  }
done:
  free(facts);
  return st;
}

status sources_choose_spread(source_list *l, const mesh *cells, double *steps) {
  const model_foci *foci = l->m->sharing.foci;
  TRY(comm_agree(l->m->problem.ranks, foci != NULL ? choose_foci(l, foci) : choose(l, cells, steps), l->err));
  return describe_cells(l, cells);
}

const spread_point *sources_spread_of(const source_list *l, const model_point *point) {
  if (l->spread_count == 0) return NULL;
  const spread_point key = {.point = point - l->points};
  return bsearch(&key, l->spreads, (size_t)l->spread_count, sizeof key, by_point);
}
