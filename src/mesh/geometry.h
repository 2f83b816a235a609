/* Measures of one cell. They are computed from differences of vertices, so map coordinates lose no accuracy. */
#pragma once

#include "mesh/mesh.h"

typedef struct cell_geometry {
  double gradient[4][3];      /* Of each barycentric coordinate. */
  double normal[4][3];        /* Outward, of unit length. */
  double area_over_volume[4]; /* Of each face. */
  double volume, inradius;
} cell_geometry;

cell_geometry mesh_cell_geometry(const mesh *m, local_index cell);

void mesh_cell_position(const mesh *m, local_index cell, const double barycentric[4], double position[3]);
void mesh_cell_center(const mesh *m, local_index cell, double position[3]);
