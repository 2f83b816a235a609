#include "support.h"

#include "../support/worst.h"

#include <math.h>
#include <string.h>

error err;

double random_unit(uint64_t *seed) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (double)(*seed >> 11) / 0x1p53;
}

void assert_refused(status st, const char *words) {
  cr_assert_eq(st, BAD_INPUT, "expected a refusal with `%s`", words);
  cr_assert_not_null(strstr(err.message, words), "`%s` is not in: %s", words, err.message);
}

double total_volume(const mesh *m) {
  double volume = 0;
  for (local_index cell = 0; cell < m->cell_count; cell++) volume += mesh_cell_geometry(m, cell).volume;
  return volume;
}

int count_sides(const mesh *m, boundary kind) {
  int count = 0;
  for (local_index cell = 0; cell < m->cell_count; cell++)
    for (int f = 0; f < CELL_FACES; f++) count += m->boundary[cell][f] == kind;
  return count;
}

int count_group(const mesh *m, int32_t group) {
  int count = 0;
  for (local_index cell = 0; cell < m->cell_count; cell++) count += m->group[cell] == group;
  return count;
}

/* A point of the face that no turn or mirror of the triangle keeps in place. */
static void marked_point(const mesh *m, local_index side, double position[3]) {
  static const double weights[4][4] = {{0, .1, .3, .6}, {.1, 0, .3, .6}, {.1, .3, 0, .6}, {.1, .3, .6, 0}};
  mesh_cell_position(m, side / 4, weights[side % 4], position);
}

void assert_neighbours_agree(const mesh *m) {
  cr_assert(mesh_is_valid(m));
  const bounds box = mesh_bounds(m);
  double worst_gap = 0, worst_normal = 0;
  for (local_index side = 0; side < 4 * m->cell_count; side++) {
    const local_index neighbour_side = mesh_neighbour_side(m, side);
    if (neighbour_side == NO_SIDE) continue;
    double here[3], there[3];
    marked_point(m, side, here);
    marked_point(m, neighbour_side, there);
    const cell_geometry own = mesh_cell_geometry(m, side / 4), other = mesh_cell_geometry(m, neighbour_side / 4);
    const bool periodic = mesh_boundary(m, side) == BOUNDARY_PERIODIC;
    for (int axis = 0; axis < 3; axis++) {
      const double shift = periodic ? own.normal[side % 4][axis] * (box.high[axis] - box.low[axis]) : 0;
      worst_gap = worse_of(worst_gap, fabs(here[axis] - shift - there[axis]) / own.inradius);
      worst_normal = worse_of(worst_normal, fabs(own.normal[side % 4][axis] + other.normal[neighbour_side % 4][axis]));
    }
  }
  cr_assert_lt(worst_gap, 1e-6);
  cr_assert_lt(worst_normal, 1e-6);
}
