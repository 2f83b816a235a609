#include "mesher/octahedron.h"

#include "mesher/fault_lattice.h"

#include <string.h>

static bool lies_on_plane(const lattice *l, const int32_t middle[3], int normal) {
  if (middle[normal] == 0 || middle[normal] == l->bisection.cube * l->bisection.cubes[normal]) return true;
  for (int layer = 1; normal == 2 && layer <= l->layer_count; layer++)
    if (middle[2] == l->planes[layer]) return true;
  return false;
}

/* The diagonal runs from corner 0 to corner 2, and corner 3 is the cube's centre. */
bool octahedron_of(const lattice *l, const lattice_cell *cell, octahedron *out) {
  if (cell->generation % 3 != 1) return false;
  const int32_t(*corner)[3] = cell->corner;
  int32_t middle[3], far_corner[3];
  int normal = 0;
  for (int axis = 0; axis < 3; axis++) {
    middle[axis] = (corner[0][axis] + corner[2][axis]) / 2;
    out->other_center[axis] = 2 * middle[axis] - corner[3][axis];
    far_corner[axis] = 2 * middle[axis] - corner[1][axis];
    if (corner[0][axis] == corner[2][axis]) normal = axis;
  }
  if (lies_on_plane(l, middle, normal)) return false;

  /* The cell on the square's low side takes the diagonal's lower end, and the one across it the other. */
  const int along = (normal + 1) % 3;
  const bool is_low = corner[3][normal] < middle[normal];
  const bool rises = corner[0][along] < corner[2][along];
  const int own_end = is_low == rises ? 0 : 2;
  for (int i = 0; i < 4; i++) {
    lattice_cell *flipped = &out->flipped[i];
    flipped->generation = cell->generation;
    memcpy(flipped->corner[0], corner[i % 2 == 0 ? own_end : 2 - own_end], sizeof far_corner);
    memcpy(flipped->corner[1], i < 2 ? corner[1] : far_corner, sizeof far_corner);
    memcpy(flipped->corner[2], is_low ? corner[3] : out->other_center, sizeof far_corner);
    memcpy(flipped->corner[3], is_low ? out->other_center : corner[3], sizeof far_corner);
    if (lattice_has_fault(l) && fault_crosses(l, flipped)) return false;
  }
  return true;
}
