/* The built-in mesher. It runs on one thread, so a box always gives the same mesh.
 *
 * Flat layers of like sizes become even bricks (bricks.h). Any other box is graded (graded.h): its tops (strata.h) are
 * put on planes of a lattice (lattice.h), whose cubes are bisected (bisection.h) until they are small enough
 * (sizing.h), and z is mapped on to the real tops. */
#pragma once

#include "mesher/layered_box.h"

/* Not collective. Leaves `out` zeroed after a failure. */
status mesh_layered_box(const layered_box *b, mesh *out, error *err);
