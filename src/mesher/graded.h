/* Meshes a box with cells whose size varies from place to place, and that follow its tops. */
#pragma once

#include "mesh/padding.h"
#include "mesher/layered_box.h"

/* As mesher_rows, for a box that it has checked. `out` starts zeroed, and is left so after a failure. A mesh of more
 * than `most_cells` is refused as soon as that shows. */
status graded_rows(const layered_box *b, double most_cells, mesh *out, padding *around, error *err);
