/* The rule that ties the size of cells to the waves that they resolve. `speed` is that of the slowest wave: vs in a
 * solid, vp in a fluid. docs/meshes.md says what error "resolved" stands for. */
#pragma once

#include "mesh/mesh.h"

/* The root of a tenth of the sum of its squared edges. For a sixth of a cube, that is the cube's edge. */
double mesh_cell_size(const mesh *m, local_index cell);

/* For an order from 2 to 7. */
double resolution_cells_per_wavelength(int order);

/* The highest frequency that cells of this size resolve. */
static inline double resolution_frequency(double size, double speed, int order) {
  return speed / (size * resolution_cells_per_wavelength(order));
}
