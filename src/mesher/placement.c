#include "mesher/placement.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "mesher/fault_lattice.h"
#include "mesher/plan.h"

#include <stdlib.h>

static int32_t last_point(const placement *p, int axis) {
  const bisection *cubes = &p->lattice->bisection;
  return axis == 2 ? p->lattice->planes[p->strata->box->layer_count] : cubes->cube * cubes->cubes[axis];
}

/* Gives x and y. Only in a box with a fault does it give z too. */
static void locate_on_map(const placement *p, const int32_t point[3], double position[3]) {
  if (lattice_has_fault(p->lattice))
    fault_locate(p->lattice, point, position);
  else
    for (int axis = 0; axis < 2; axis++) position[axis] = lattice_position(&p->lattice->axes[axis], point[axis]);
}

bool placement_is_below_box(const placement *p, const lattice_cell *cell) {
  for (int k = 0; k < 4; k++)
    if (cell->corner[k][2] < last_point(p, 2)) return false;
  return true;
}

/* The last corner of such a cell is on its prism's top. */
static bool is_in_skin(const placement *p, const lattice_cell *cell) {
  return skin_has_point(&p->lattice->skin, cell->corner[3][2]);
}

static void find_sheets(const placement *p, const lattice_cell *cell, placed_cell *out) {
  const int32_t *planes = p->lattice->planes;
  const skin *top = &p->lattice->skin;
  if (is_in_skin(p, cell)) {
    out->layer = out->last_layer = skin_sheet_of(top, skin_level(top, cell->corner[3][2]));
    return;
  }
  int32_t highest = INT32_MAX, lowest = 0;
  for (int k = 0; k < 4; k++) {
    highest = min_int(highest, cell->corner[k][2]); /* The lattice's third axis points down. */
    lowest = max_int(lowest, cell->corner[k][2]);
  }
  out->layer = 0;
  while (planes[out->layer + 1] <= highest) out->layer++;
  out->last_layer = out->layer;
  while (out->last_layer < p->lattice->layer_count && planes[out->last_layer + 1] < lowest) out->last_layer++;
}

static status read_column(const placement *p, const double position[3], stratum *column, error *err) {
  const layered_box *b = p->strata->box;
  double inside[3] = {position[0], position[1], 0};
  padding_clamp(&p->lattice->padding, inside);
  const status st = strata_column(p->strata, inside[0], inside[1], column, err);
  if (b->padded[BOX_TOP]) column[0].sheet_top = p->lattice->top;
  column[b->layer_count].sheet_top = p->lattice->bottom;
  return st;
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
  return read_column(p, position, columns + *start, err);
}

/* Of a point of the cell, by its third coordinate in the lattice. */
static double height_in(const placement *p, const placed_cell *cell, const stratum *column, int32_t down) {
  const int32_t *planes = p->lattice->planes;
  const skin *top = &p->lattice->skin;
  if (skin_has_point(top, down)) {
    const int level = skin_level(top, down);
    const int own = skin_sheet_of(top, level);
    return lattice_between(column[own].sheet_top, column[own + 1].sheet_top, level - top->first_level[own],
                           top->first_level[own + 1] - top->first_level[own]);
  }
  int sheet = max_int(cell->layer, top->sheets);
  while (planes[sheet + 1] < down) sheet++;
  return lattice_between(column[sheet].sheet_top, column[sheet + 1].sheet_top, down - planes[sheet],
                         planes[sheet + 1] - planes[sheet]);
}

/* The most that a cube around the cell is high, in m. */
static double cube_height(const placement *p, const placed_cell *cell) {
  const int32_t *planes = p->lattice->planes + cell->layer;
  double thickest = cell->layer < cell->last_layer ? INFINITY : 0;
  for (int k = 0; k < 4; k++)
    thickest = fmax(thickest, cell->column[k][cell->layer].sheet_top - cell->column[k][cell->layer + 1].sheet_top);
  return thickest * p->lattice->bisection.cube / (planes[1] - planes[0]);
}

/* Around a fault the cubes have many shapes, so a cell's size is taken from its edges. In generation 1 the flip puts
 * the line between two centres in the place of the diagonal from corner 0 to corner 2. */
static void measure_edges(int generation, placed_cell *cell) {
  const bool has_diagonal = generation % 3 == 1;
  double longest = 0, middle[3];
  for (int i = 1; i < 4; i++)
    for (int j = 0; j < i; j++)
      if (!has_diagonal || i != 2 || j != 0)
        longest = fmax(longest, vector_distance(cell->position[i], cell->position[j]));
  for (int axis = 0; axis < 3; axis++) middle[axis] = (cell->position[0][axis] + cell->position[2][axis]) / 2;
  if (has_diagonal) longest = fmax(longest, 2 * vector_distance(cell->position[3], middle));
  cell->size = longest / M_SQRT2 / MOST_STRETCH;
  cell->unflipped = vector_distance(cell->position[0], cell->position[2]) / longest;
}

status placement_place(placement *p, const lattice_cell *cell, placed_cell *out, error *err) {
  find_sheets(p, cell, out);
  out->size = INFINITY;
  out->unflipped = M_SQRT2;
  if (out->last_layer == p->lattice->layer_count) return OK;
  int64_t start[4];
  for (int k = 0; k < 4; k++) {
    locate_on_map(p, cell->corner[k], out->position[k]);
    TRY(find_column(p, cell->corner[k], out->position[k], &start[k], err));
  }
  for (int k = 0; k < 4; k++) out->column[k] = p->columns + start[k];
  if (lattice_has_fault(p->lattice)) {
    measure_edges(cell->generation, out);
    return OK;
  }
  for (int k = 0; k < 4; k++) out->position[k][2] = height_in(p, out, out->column[k], cell->corner[k][2]);
  if (is_in_skin(p, cell)) {
    measure_edges(cell->generation, out);
  } else {
    out->size = plan_cell_size(p->strata->box, p->lattice->width, cube_height(p, out), cell->generation);
  }
  return OK;
}

status placement_locate(placement *p, const int32_t point[3], double position[3], error *err) {
  int64_t start = 0;
  locate_on_map(p, point, position);
  if (lattice_has_fault(p->lattice)) return OK;
  TRY(find_column(p, point, position, &start, err));
  position[2] = height_in(p, &(placed_cell){.layer = 0}, p->columns + start, point[2]);
  return OK;
}

/* Up to a factor, of the cell with these depths at its corners. Without padding the lattice is even, and exact. */
static double volume_with(const placement *p, const lattice_cell *cell, const placed_cell *placed,
                          const double down[4]) {
  const bool is_even = !padding_exists(&p->lattice->padding);
  double c[4][2], volume = 0;
  for (int i = 0; i < 4; i++)
    for (int d = 0; d < 2; d++) c[i][d] = is_even ? cell->corner[i][d] : placed->position[i][d];
  for (int k = 1; k < 4; k++) {
    const int i = k % 3 + 1;
    const int j = i % 3 + 1;
    const double area = (c[i][0] - c[0][0]) * (c[j][1] - c[0][1]) - (c[i][1] - c[0][1]) * (c[j][0] - c[0][0]);
    volume += area * (down[k] - down[0]);
  }
  return volume;
}

/* The cell's volume in the mean of its four columns. Within one sheet that has a shorter form. */
static double unbent_volume(const placement *p, const lattice_cell *cell, const placed_cell *placed) {
  double down[4] = {0}, thickness = 0;
  if (placed->layer < placed->last_layer) {
    for (int i = 0; i < 4 * 4; i++)
      down[i / 4] -= height_in(p, placed, placed->column[i % 4], cell->corner[i / 4][2]) / 4;
    return volume_with(p, cell, placed, down);
  }
  const int32_t *planes = p->lattice->planes + placed->layer;
  for (int k = 0; k < 4; k++) {
    const stratum *own = placed->column[k] + placed->layer;
    thickness += (own[0].sheet_top - own[1].sheet_top) / 4;
    down[k] = cell->corner[k][2];
  }
  return volume_with(p, cell, placed, down) * thickness / (planes[1] - planes[0]);
}

static double fullness_in_shear(const lattice *l, const lattice_cell *cell) {
  double straight[4][3], sheared[4][3];
  for (int k = 0; k < 4; k++) {
    fault_locate(l, cell->corner[k], sheared[k]);
    for (int axis = 0; axis < 3; axis++) straight[k][axis] = lattice_position(&l->axes[axis], cell->corner[k][axis]);
  }
  local_index corners[1][4] = {{0, 1, 2, 3}};
  return mesh_cell_signed_volume(&(mesh){.vertices = sheared, .cells = corners}, 0) /
         mesh_cell_signed_volume(&(mesh){.vertices = straight, .cells = corners}, 0);
}

double placement_fullness(const placement *p, const lattice_cell *cell, const placed_cell *placed) {
  if (lattice_has_fault(p->lattice)) return fullness_in_shear(p->lattice, cell);
  double down[4];
  for (int k = 0; k < 4; k++) down[k] = -placed->position[k][2];
  return volume_with(p, cell, placed, down) / unbent_volume(p, cell, placed);
}

uint8_t placement_sides(const placement *p, const int32_t point[3]) {
  static const box_side ends[3][2] = {{BOX_WEST, BOX_EAST}, {BOX_SOUTH, BOX_NORTH}, {BOX_TOP, BOX_BOTTOM}};
  const int32_t first_point[3] = {0, 0, p->lattice->skin.levels > 0 ? LATTICE_LIMIT : 0};
  unsigned sides = 0;
  for (int axis = 0; axis < 3; axis++) {
    if (point[axis] == first_point[axis]) sides |= 1U << ends[axis][0];
    if (point[axis] == last_point(p, axis)) sides |= 1U << ends[axis][1];
  }
  return (uint8_t)sides;
}

void placement_forget(placement *p) { point_table_free(&p->map); }

void placement_free(placement *p) {
  point_table_free(&p->map);
  free(p->columns);
  *p = (placement){0};
}
