/* A binary tree of bounding boxes over the cells in curve order. It halves the count, not the space, so grading does
 * not deepen it. Node i has the children 2i and 2i + 1, and the root is 1. */
#include "mesh/locate.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/curve.h"

#include <float.h>
#include <stdlib.h>

enum { LEAF_CELLS = 8, MAX_DEPTH = 32 };

/* Meshers leave the vertices of a flat side about this far off it, as a share of the mesh's length. */
static const double MESHER_ROUNDING = 1e-11;

struct locator {
  const mesh *m;
  const bool *preferred;
  double tolerance; /* In metres. */
  local_index *order;
  local_index leaf_count; /* A power of two, and the first leaf's node. The last leaves may be empty. */
  bounds *nodes;
};

static int compare_cells(const void *left, const void *right, void *context) {
  const uint64_t *keys = context; /* Below 2^63. */
  return compare_int64((int64_t)keys[*(const local_index *)left], (int64_t)keys[*(const local_index *)right]);
}

static void build_tree(locator *l) {
  for (local_index node = 1; node < 2 * l->leaf_count; node++) l->nodes[node] = bounds_empty();
  for (local_index i = 0; i < l->m->cell_count; i++)
    for (int k = 0; k < 4; k++)
      bounds_add(&l->nodes[l->leaf_count + i / LEAF_CELLS], l->m->vertices[l->m->cells[l->order[i]][k]]);
  for (local_index node = 2 * l->leaf_count - 1; node > 1; node--) {
    if (l->nodes[node].low[0] > l->nodes[node].high[0]) continue;
    bounds_add(&l->nodes[node / 2], l->nodes[node].low);
    bounds_add(&l->nodes[node / 2], l->nodes[node].high);
  }
  locator_set_whole(l, &l->nodes[1]);
}

void locator_set_whole(locator *l, const bounds *whole) {
  l->tolerance = MESHER_ROUNDING * bounds_longest_side(whole) + bounds_rounding(whole);
}

status locator_create(const mesh *m, const bool *preferred, locator **out, error *err) {
  *out = NULL;
  locator *l = alloc_array(1, sizeof *l);
  if (!l) return fail_memory(err);
  *l = (locator){.m = m, .preferred = preferred, .leaf_count = 1};
  while (l->leaf_count * LEAF_CELLS < m->cell_count) l->leaf_count *= 2;
  l->order = alloc_array(m->cell_count, sizeof *l->order);
  l->nodes = alloc_array(2 * l->leaf_count, sizeof *l->nodes);
  uint64_t *keys = alloc_array(m->cell_count, sizeof *keys);
  status st = l->order && l->nodes && keys ? OK : fail_memory(err);
  if (st == OK) st = mesh_curve_keys(m, keys, err);
  if (st == OK) {
    for (local_index cell = 0; cell < m->cell_count; cell++) l->order[cell] = cell;
    qsort_r(l->order, (size_t)m->cell_count, sizeof *l->order, compare_cells, keys);
    build_tree(l);
    *out = l;
  } else {
    locator_destroy(l);
  }
  free(keys);
  return st;
}

static bool box_holds(const bounds *b, const double position[3], double tolerance) {
  for (int axis = 0; axis < 3; axis++)
    if (!(position[axis] >= b->low[axis] - tolerance && position[axis] <= b->high[axis] + tolerance)) return false;
  return true;
}

static mesh_point point_with(const mesh *m, local_index cell, const cell_geometry *g, const double position[3]) {
  const double *origin = m->vertices[m->cells[cell][0]];
  mesh_point point = {.cell = cell, .barycentric = {1, 0, 0, 0}};
  for (int k = 0; k < 4; k++)
    for (int axis = 0; axis < 3; axis++) point.barycentric[k] += g->gradient[k][axis] * (position[axis] - origin[axis]);
  return point;
}

mesh_point mesh_point_in(const mesh *m, local_index cell, const double position[3]) {
  const cell_geometry g = mesh_cell_geometry(m, cell);
  return point_with(m, cell, &g, position);
}

void locator_visit(const locator *l, const double position[3], double reach, void (*visit)(void *, local_index),
                   void *context) {
  local_index pending[MAX_DEPTH] = {1};
  for (int count = 1; count > 0;) {
    const local_index node = pending[--count];
    if (!box_holds(&l->nodes[node], position, reach)) continue;
    if (node < l->leaf_count) {
      pending[count++] = 2 * node + 1;
      pending[count++] = 2 * node;
      continue;
    }
    const local_index first = (node - l->leaf_count) * LEAF_CELLS;
    for (local_index i = first; i < first + LEAF_CELLS && i < l->m->cell_count; i++) {
      const bounds box = mesh_cell_bounds(l->m, l->order[i]);
      if (box_holds(&box, position, reach)) visit(context, l->order[i]);
    }
  }
}

typedef struct search {
  const locator *locator;
  const double *position;
  bool wanted, found;
  mesh_point *best;
} search;

static bool is_better(const locator *l, bool wanted, local_index cell, local_index than) {
  return l->preferred && l->preferred[cell] != l->preferred[than] ? l->preferred[cell] == wanted : cell < than;
}

static void try_cell(void *context, local_index cell) {
  search *s = context;
  const locator *l = s->locator;
  if (s->found && !is_better(l, s->wanted, cell, s->best->cell)) return;
  const cell_geometry g = mesh_cell_geometry(l->m, cell);
  const bounds box = mesh_cell_bounds(l->m, cell);
  const double length = bounds_longest_side(&box);
  const double rounding = DBL_EPSILON * length * length * length / g.volume; /* Of a weight: large in a needle. */
  const mesh_point point = point_with(l->m, cell, &g, s->position);
  for (int k = 0; k < 4; k++) {
    const double height = 3 / g.area_over_volume[k];
    if ((point.barycentric[k] + rounding) * height < -l->tolerance) return;
  }
  *s->best = point;
  s->found = true;
}

bool locator_find(const locator *l, const double position[3], mesh_point *out) {
  return locator_find_flagged(l, position, true, out);
}

bool locator_find_flagged(const locator *l, const double position[3], bool wanted, mesh_point *out) {
  search s = {.locator = l, .position = position, .wanted = wanted, .best = out};
  locator_visit(l, position, l->tolerance, try_cell, &s);
  return s.found;
}

void locator_destroy(locator *l) {
  if (!l) return;
  free(l->order);
  free(l->nodes);
  free(l);
}
