#include "mesher/bisection.h"

#include "mesh/box.h"

#include <string.h>

/* Brings a point on to the low one of two periodic sides. Returns false for one outside the lattice. */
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
  const int32_t bits = middle[0] | middle[1] | middle[2];
  const int32_t step = bits & -bits;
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
  TRY(point_table_add(&b->cuts, middle, &number, err));
  if (number < known) return OK;
  int32_t parents[4][3];
  const int count = find_parents(b, middle, parents);
  for (int i = 0; i < count; i++)
    if (wrap(b, parents[i])) TRY(bisection_cut(b, parents[i], err));
  return OK;
}

/* The edge from corner 0 to this one is cut. */
static int far_corner(const lattice_cell *cell) { return 3 - cell->generation % 3; }

bool bisection_middle(const bisection *b, const lattice_cell *cell, int32_t middle[3]) {
  bool on_lattice = true;
  for (int axis = 0; axis < 3; axis++) {
    const int32_t sum = cell->corner[0][axis] + cell->corner[far_corner(cell)][axis];
    middle[axis] = sum / 2;
    on_lattice &= sum % 2 == 0;
  }
  wrap(b, middle);
  return on_lattice;
}

/* They are the cell's images under those swaps and mirrorings of the axes that leave the cut edge in place. */
int bisection_ring(const bisection *b, const lattice_cell *cell, lattice_cell out[MOST_AROUND_EDGE]) {
  enum { MIRRORINGS = 8 };
  const int far = far_corner(cell);
  int count = 0;
  for (int turn = 1; turn < CELLS_PER_BRICK * MIRRORINGS; turn++) {
    lattice_cell image = *cell;
    bool is_inside = true;
    for (int i = 3; i < 4 * 3; i++) {
      const int axis = i % 3, from = BRICK_WALKS[turn / MIRRORINGS][axis];
      const int32_t offset = cell->corner[i / 3][from] - cell->corner[0][from];
      const int32_t at = image.corner[i / 3][axis] = cell->corner[0][axis] + (turn >> axis & 1 ? -offset : offset);
      is_inside &= at >= 0 && at <= b->cube * b->cubes[axis];
    }
    if (is_inside && memcmp(image.corner[far], cell->corner[far], sizeof image.corner[far]) == 0) out[count++] = image;
  }
  return count;
}

lattice_cell bisection_half(const lattice_cell *cell, int side) {
  const int far = far_corner(cell);
  lattice_cell half = *cell;
  half.generation++;
  for (int k = 0; k < far; k++) memcpy(half.corner[k], cell->corner[k + side], sizeof half.corner[k]);
  for (int axis = 0; axis < 3; axis++) half.corner[far][axis] = (cell->corner[0][axis] + cell->corner[far][axis]) / 2;
  return half;
}

status bisection_check_cut(const bisection *b, const lattice_cell *cell, error *err) {
  if (bisection_middle(b, cell, (int32_t[3]){0})) return OK;
  return fail(err, BAD_INPUT, "cells would be a millionth of the box; use larger sizes, or a smaller box");
}

status bisection_cut_cell(bisection *b, const lattice_cell *cell, error *err) {
  int32_t middle[3];
  return bisection_middle(b, cell, middle) ? bisection_cut(b, middle, err) : bisection_check_cut(b, cell, err);
}

int64_t bisection_root_count(const bisection *b) {
  return (int64_t)CELLS_PER_BRICK * b->cubes[0] * b->cubes[1] * b->cubes[2];
}

/* A cube's cells start from the corner that lies an even number of cubes along each axis. */
lattice_cell bisection_root(const bisection *b, int64_t root) {
  int32_t cube[3];
  int64_t rest = root / CELLS_PER_BRICK;
  for (int axis = 0; axis < 3; rest /= b->cubes[axis++]) cube[axis] = (int32_t)(rest % b->cubes[axis]);
  lattice_cell cell = {0};
  for (int axis = 0; axis < 3; axis++) cell.corner[0][axis] = (cube[axis] + cube[axis] % 2) * b->cube;
  for (int k = 0; k < 3; k++) {
    const int axis = BRICK_WALKS[root % CELLS_PER_BRICK][k];
    memcpy(cell.corner[k + 1], cell.corner[k], sizeof cell.corner[k]);
    cell.corner[k + 1][axis] += cube[axis] % 2 ? -b->cube : b->cube;
  }
  return cell;
}

typedef struct walker {
  bisection *bisection;
  cell_visitor *visit;
  void *context;
} walker;

static status descend(const walker *w, const lattice_cell *cell, error *err) {
  int32_t middle[3];
  const bool was_cut = bisection_middle(w->bisection, cell, middle) && point_table_has(&w->bisection->cuts, middle);
  cell_fate fate = was_cut ? CELL_CUT : CELL_WHOLE;
  TRY(w->visit(w->context, cell, &fate, err));
  if (fate != CELL_CUT) return OK;
  if (!was_cut) TRY(bisection_cut_cell(w->bisection, cell, err));
  for (int side = 0; side < 2; side++) {
    const lattice_cell half = bisection_half(cell, side);
    TRY(descend(w, &half, err));
  }
  return OK;
}

status bisection_walk(bisection *b, cell_visitor *visit, void *context, error *err) {
  const walker w = {b, visit, context};
  for (int64_t root = 0; root < bisection_root_count(b); root++) {
    const lattice_cell cell = bisection_root(b, root);
    TRY(descend(&w, &cell, err));
  }
  return OK;
}
