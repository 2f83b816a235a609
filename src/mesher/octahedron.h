/* Turns Kuhn cells into those of a body-centred cubic (BCC) lattice, whose edges are nearly equal.
 *
 * A cell of generation 1 (mod 3) joins half a square to the centre of a cube. The four around the square's diagonal
 * fill an octahedron. The *flip* replaces them by the four around the line between the two centres, and keeps the outer
 * faces, so the mesh still conforms. */
#pragma once

#include "mesher/lattice.h"

typedef struct octahedron {
  int32_t other_center[3]; /* Of the cube across the square. */
  lattice_cell flipped[4]; /* The same four for each of the old cells. The first stands for this one. */
} octahedron;

/* Returns false for a cell of another generation, or whose square is on a layer's plane or on the mesh's side, or whose
 * flip would cross a fault. */
bool octahedron_of(const lattice *l, const lattice_cell *cell, octahedron *out);

/* Whether the lattice has its four old cells, given that it has this one. */
static inline bool octahedron_is_whole(const lattice *l, const octahedron *o) {
  return point_table_has(&l->bisection.cuts, o->other_center);
}
