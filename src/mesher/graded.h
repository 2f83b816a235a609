/* Meshes a box with cells whose size varies from place to place, and that follow its tops. */
#pragma once

#include "mesh/padding.h"
#include "mesher/layered_box.h"

/* For a box that mesh_layered_box has checked. `out` starts zeroed, and is left so after a failure. A mesh of
 * more than `most_cells` is refused as soon as that shows. */
status graded_mesh(const layered_box *b, double most_cells, mesh *out, padding *around, error *err);
