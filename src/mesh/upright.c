#include "mesh/upright.h"

#include "mesh/geometry.h"

#include <math.h>

bool mesh_is_upside_down(const comm *ranks, const mesh *m) {
  enum { FREE_BELOW, FREE_ABOVE, ALL_BELOW, AREAS };
  double areas[AREAS] = {0};
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    const boundary kind = mesh_boundary(m, side);
    if (!boundary_is_outer(kind)) continue;
    const cell_geometry g = mesh_cell_geometry(m, side / CELL_FACES);
    const double downwards = 3 * g.volume * g.gradient[side % CELL_FACES][2]; /* Its area, as seen from below. */
    if (boundary_is_free(kind)) areas[downwards > 0 ? FREE_BELOW : FREE_ABOVE] += fabs(downwards);
    areas[ALL_BELOW] += fmax(downwards, 0);
  }
  comm_reduce_reals(ranks, COMM_SUM, areas, AREAS);
  return areas[FREE_BELOW] - areas[FREE_ABOVE] > 0.6 * areas[ALL_BELOW];
}

mesh_ends mesh_find_ends(const mesh *m) {
  mesh_ends ends = {.z = {INFINITY, -INFINITY}};
  for (local_index cell = 0; cell < m->cell_count; cell++) {
    double center[3];
    mesh_cell_center(m, cell, center);
    const bool beyond[2] = {center[2] < ends.z[0], ends.z[1] < center[2]};
    for (int end = 0; end < 2; end++) {
      if (!beyond[end]) continue;
      ends.cell[end] = cell;
      ends.z[end] = center[2];
    }
  }
  return ends;
}

void mesh_turn_upright(mesh *m) {
  for (local_index vertex = 0; vertex < m->vertex_count; vertex++) upright_vector(m->vertices[vertex]);
}
