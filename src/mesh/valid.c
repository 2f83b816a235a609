/* mesh_is_valid(), apart from mesh.c because it needs geometry. */
#include "mesh/geometry.h"

#include <math.h>

static bool cell_is_valid(const mesh *m, local_index cell) {
  for (int k = 0; k < 4; k++)
    if (m->cells[cell][k] < 0 || m->cells[cell][k] >= m->vertex_count) return false;
  return isnormal(mesh_cell_signed_volume(m, cell));
}

static bool side_is_valid(const mesh *m, local_index side) {
  const local_index neighbour_side = mesh_neighbour_side(m, side);
  const boundary kind = mesh_boundary(m, side);
  if (boundary_is_outer(kind)) return neighbour_side == NO_SIDE;
  if (!boundary_is_inner(kind) && kind != BOUNDARY_PERIODIC) return false;
  if (neighbour_side < 0 || neighbour_side == side) return false;
  if (neighbour_side >= CELL_FACES * m->cell_count) return neighbour_side / CELL_FACES < m->cell_count + m->ghost_count;
  if (mesh_neighbour_side(m, neighbour_side) != side) return false;
  if (mesh_boundary(m, neighbour_side) != kind) return false;

  local_index own[3], other[3];
  mesh_side_vertices(m, side, own);
  mesh_side_vertices(m, neighbour_side, other);
  if (boundary_is_inner(kind)) return own[0] == other[0] && own[1] == other[1] && own[2] == other[2];
  const double tolerance = 2 * (mesh_side_tolerance(m, side) + mesh_side_tolerance(m, neighbour_side));
  for (int k = 1; k < 3; k++)
    for (int axis = 0; axis < 3; axis++) {
      const double edge = m->vertices[own[k]][axis] - m->vertices[own[0]][axis];
      if (fabs(m->vertices[other[k]][axis] - m->vertices[other[0]][axis] - edge) > tolerance) return false;
    }
  return true;
}

bool mesh_is_valid(const mesh *m) {
  if (m->cell_count < (m->id != NULL ? 0 : 1) || m->cell_count > MAX_LOCAL_CELLS) return false;
  if (!m->vertices || !m->cells || !m->group || !m->neighbour_side || !m->boundary) return false;
  for (local_index cell = 0; cell < m->cell_count; cell++)
    if (!cell_is_valid(m, cell)) return false;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++)
    if (!side_is_valid(m, side)) return false;
  return true;
}
