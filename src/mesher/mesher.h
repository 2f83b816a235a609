/* The built-in mesher. A box gives the same mesh on any ranks.
 *
 * Flat layers of like sizes and with no padding become even bricks (bricks.h). Any other box is graded (graded.h): its
 * tops (strata.h) and the jumps of its materials (sheets.h) are put on planes of a lattice (lattice.h), whose cubes are
 * bisected (bisection.h) until they are small enough (sizing.h), flipped (octahedron.h), and mapped on to the real tops
 * (placement.h). A fault is put on a plane of the lattice too (fault_lattice.h). */
#pragma once

#include "mesh/padding.h"
#include "mesh/sample.h"
#include "mesher/layered_box.h"

/* Collective over the box's ranks, of which each gets its rows (mesh/build.h). Leaves `out` zeroed after a failure. */
status mesher_rows(const layered_box *b, mesh *out, padding *around, error *err);

/* The same, connected, for a box without `ranks`. */
status mesh_layered_box(const layered_box *b, mesh *out, padding *around, error *err);

/* Not collective. A sample of the cells that it would make, in a zeroed `out`, which the caller frees after a failure
 * too. Refuses what is too many for the box's ranks. A box of far fewer cells than `many` gets a rough one, sooner. */
status mesher_sample(const layered_box *b, double many, mesh_sample *out, padding *around, error *err);
