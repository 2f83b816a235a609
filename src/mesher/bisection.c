#include "mesher/bisection.h"

#include "mesh/box.h"

#include <string.h>

/* Brings a point on to the low one of two periodic sides. Returns false for one outside the grid. */
static bool wrap(const bisection *b, int32_t point[3]) {
  for (int axis = 0; axis < 3; axis++) {
    const int32_t length = b->cube * b->cubes[axis];
    if (b->periodic[axis]) point[axis] = (point[axis] + length) % length;
    if (point[axis] < 0 || point[axis] > length) return false;
  }
  return true;
}

/* A midpoint's coordinates are multiples of some largest `step`. It is the centre of an edge, a face or a cube of twice
 * that length if one, two or three of them are odd multiples. An edge needs the faces around it, a face the cubes
 * beside it, and a cube the three edges of the next larger cube that meet in their common corner. */
static int find_parents(const bisection *b, const int32_t middle[3], int32_t parents[4][3]) {
  const int32_t bits = middle[0] | middle[1] | middle[2], step = bits & -bits;
  const bool is_cube = (middle[0] & middle[1] & middle[2] & step) != 0;
  if (is_cube && 2 * step == b->cube) return 0;
  int count = 0;
  for (int axis = 0; axis < 3; axis++) {
    if (is_cube) {
      for (int k = 0; k < 3; k++) {
        const int32_t to_corner = (middle[k] & 2 * step) != 0 ? step : -step;
        parents[count][k] = middle[k] + (k == axis ? -to_corner : to_corner);
      }
      count++;
    } else if ((middle[axis] & step) == 0) {
      for (int sign = -1; sign <= 1; sign += 2, count++) {
        memcpy(parents[count], middle, sizeof parents[count]);
        parents[count][axis] += sign * step;
      }
    }
  }
  return count;
}

status bisection_cut(bisection *b, const int32_t middle[3], error *err) {
  const local_index known = b->cuts.count;
  local_index number = 0;
  status st = point_table_add(&b->cuts, middle, &number, err);
  if (st != OK || number < known) return st;
  int32_t parents[4][3];
  const int count = find_parents(b, middle, parents);
  for (int i = 0; i < count && st == OK; i++)
    if (wrap(b, parents[i])) st = bisection_cut(b, parents[i], err);
  return st;
}

typedef struct walker {
  bisection *grid;
  cell_visitor *visit;
  void *context;
} walker;

/* The edge from corner 0 to corner `far` is cut. */
static status descend(const walker *w, const lattice_cell *cell, error *err) {
  const int far = 3 - cell->generation % 3;
  int32_t middle[3], cut[3];
  bool on_lattice = true;
  for (int axis = 0; axis < 3; axis++) {
    const int32_t sum = cell->corner[0][axis] + cell->corner[far][axis];
    middle[axis] = cut[axis] = sum / 2;
    on_lattice &= sum % 2 == 0;
  }
  wrap(w->grid, cut);
  const bool was_cut = on_lattice && point_table_has(&w->grid->cuts, cut);
  cell_fate fate = was_cut ? CELL_CUT : CELL_WHOLE;
  status st = w->visit(w->context, cell, &fate, err);
  if (st != OK || fate != CELL_CUT) return st;
  if (!on_lattice)
    return fail(err, BAD_INPUT, "cells would be a millionth of the box; use larger sizes, or a smaller box");
  if (!was_cut) st = bisection_cut(w->grid, cut, err);
  for (int side = 0; side < 2 && st == OK; side++) {
    lattice_cell half = *cell;
    half.generation++;
    for (int k = 0; k < far; k++) memcpy(half.corner[k], cell->corner[k + side], sizeof half.corner[k]);
    memcpy(half.corner[far], middle, sizeof middle);
    st = descend(w, &half, err);
  }
  return st;
}

/* Its cells start from the corner that lies an even number of cubes along each axis. */
static status walk_cube(const walker *w, const int32_t cube[3], error *err) {
  const int32_t edge = w->grid->cube;
  status st = OK;
  for (int i = 0; i < CELLS_PER_BRICK && st == OK; i++) {
    lattice_cell cell = {0};
    for (int axis = 0; axis < 3; axis++) cell.corner[0][axis] = (cube[axis] + cube[axis] % 2) * edge;
    for (int k = 0; k < 3; k++) {
      const int axis = BRICK_WALKS[i][k];
      memcpy(cell.corner[k + 1], cell.corner[k], sizeof cell.corner[k]);
      cell.corner[k + 1][axis] += cube[axis] % 2 ? -edge : edge;
    }
    st = descend(w, &cell, err);
  }
  return st;
}

status bisection_walk(bisection *b, cell_visitor *visit, void *context, error *err) {
  const walker w = {b, visit, context};
  status st = OK;
  int32_t at[3];
  for (at[2] = 0; at[2] < b->cubes[2]; at[2]++)
    for (at[1] = 0; at[1] < b->cubes[1]; at[1]++)
      for (at[0] = 0; at[0] < b->cubes[0] && st == OK; at[0]++) st = walk_cube(&w, at, err);
  return st;
}
