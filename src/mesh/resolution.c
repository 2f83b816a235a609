#include "mesh/resolution.h"

#include "mesh/geometry.h"

#include <math.h>

double mesh_cell_size(const mesh *m, local_index cell) {
  double sum = 0;
  for (int i = 1; i < 4; i++)
    for (int j = 0; j < i; j++) sum += mesh_squared_edge(m, cell, i, j);
  return sqrt(sum / 10);
}

double resolution_cells_per_wavelength(int order) {
  static const double cells[] = {[2] = 20, 6, 3, 2, 1.5, 1.2};
  return cells[order];
}
