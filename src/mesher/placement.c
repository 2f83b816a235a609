#include "mesher/placement.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdlib.h>

static int32_t last_point(const placement *p, int axis) {
  const bisection *grid = &p->lattice->grid;
  return axis == 2 ? p->lattice->planes[p->strata->box->layer_count] : grid->cube * grid->cubes[axis];
}

/* Exact at both ends. */
static double between(double from, double to, int32_t point, int32_t last) {
  return point == last ? to : from + (to - from) * point / last;
}

bool placement_is_below_box(const placement *p, const lattice_cell *cell) {
  for (int k = 0; k < 4; k++)
    if (cell->corner[k][2] < last_point(p, 2)) return false;
  return true;
}

static int sheet_of(const placement *p, const lattice_cell *cell) {
  const int32_t *planes = p->lattice->planes;
  int32_t highest = INT32_MAX, lowest = 0;
  for (int k = 0; k < 4; k++) {
    highest = min_int(highest, cell->corner[k][2]); /* The lattice's third axis points down. */
    lowest = max_int(lowest, cell->corner[k][2]);
  }
  int sheet = 0;
  while (planes[sheet + 1] <= highest) sheet++;
  return lowest <= planes[sheet + 1] ? sheet : BOX_ANY_LAYER;
}

/* Where in `columns` the one at this corner starts. Reading an elevation is slow, so each is read once. */
static status find_column(placement *p, const int32_t corner[3], const double position[3], int64_t *start, error *err) {
  const int32_t point[3] = {p->strata->is_flat ? 0 : corner[0], p->strata->is_flat ? 0 : corner[1], 0};
  const int length = p->strata->box->layer_count + 1;
  const local_index known = p->map.count;
  local_index number = 0;
  const status st = point_table_add(&p->map, point, &number, err);
  *start = (int64_t)number * length;
  if (st != OK || number < known) return st;
  stratum *columns = alloc_grow(p->columns, &p->capacity, *start + length, sizeof *columns);
  if (!columns) return fail_memory(err);
  p->columns = columns;
  return strata_column(p->strata, position[0], position[1], columns + *start, err);
}

status placement_place(placement *p, const lattice_cell *cell, placed_cell *out, error *err) {
  const layered_box *b = p->strata->box;
  out->layer = sheet_of(p, cell);
  if (out->layer == BOX_ANY_LAYER) return OK;
  int64_t start[4];
  for (int k = 0; k < 4; k++) {
    out->position[k][0] = between(b->x[0], b->x[1], cell->corner[k][0], last_point(p, 0));
    out->position[k][1] = between(b->y[0], b->y[1], cell->corner[k][1], last_point(p, 1));
    const status st = find_column(p, cell->corner[k], out->position[k], &start[k], err);
    if (st != OK) return st;
  }
  const int32_t *planes = p->lattice->planes + out->layer;
  for (int k = 0; k < 4; k++) {
    out->column[k] = p->columns + start[k];
    const stratum *own = out->column[k] + out->layer;
    out->position[k][2] =
        between(own[0].sheet_top, own[1].sheet_top, cell->corner[k][2] - planes[0], planes[1] - planes[0]);
  }
  return OK;
}

double placement_fullness(const placement *p, const lattice_cell *cell, const placed_cell *placed) {
  const int32_t *planes = p->lattice->planes + placed->layer, (*c)[3] = cell->corner;
  double volume = 0, lattice_volume = 0, thickness = 0;
  for (int k = 1; k < 4; k++) {
    const int i = k % 3 + 1, j = i % 3 + 1;
    const double area =
        (double)(c[i][0] - c[0][0]) * (c[j][1] - c[0][1]) - (double)(c[i][1] - c[0][1]) * (c[j][0] - c[0][0]);
    volume += area * (placed->position[0][2] - placed->position[k][2]);
    lattice_volume += area * (c[k][2] - c[0][2]);
  }
  for (int k = 0; k < 4; k++) {
    const stratum *own = placed->column[k] + placed->layer;
    thickness += (own[0].sheet_top - own[1].sheet_top) / 4;
  }
  return volume / (lattice_volume * thickness / (planes[1] - planes[0]));
}

uint8_t placement_sides(const placement *p, const int32_t point[3]) {
  static const box_side ends[3][2] = {{BOX_WEST, BOX_EAST}, {BOX_SOUTH, BOX_NORTH}, {BOX_TOP, BOX_BOTTOM}};
  unsigned sides = 0;
  for (int axis = 0; axis < 3; axis++) {
    if (point[axis] == 0) sides |= 1U << ends[axis][0];
    if (point[axis] == last_point(p, axis)) sides |= 1U << ends[axis][1];
  }
  return (uint8_t)sides;
}

void placement_free(placement *p) {
  point_table_free(&p->map);
  free(p->columns);
  *p = (placement){0};
}
