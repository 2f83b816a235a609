#include "mesh/mesh.h"

#include <stdlib.h>

void mesh_free(mesh *m) {
  free(m->vertices);
  free(m->cells);
  free(m->group);
  free(m->neighbour_side);
  free(m->boundary);
  free(m->id);
  free(m->owner);
  *m = (mesh){0};
}

const char *mesh_boundary_name(boundary kind) {
  static const char *const names[] = {[BOUNDARY_NONE] = "locked",
                                      [BOUNDARY_FREE_SURFACE] = "free_surface",
                                      [BOUNDARY_ABSORBING] = "absorbing",
                                      [BOUNDARY_PERIODIC] = "periodic",
                                      [BOUNDARY_SEA_SURFACE] = "sea_surface"};
  return boundary_is_fault(kind) ? "fault" : names[kind];
}

uint8_t mesh_fault_faces(const mesh *m, local_index cell) {
  unsigned faces = 0;
  for (int face = 0; face < CELL_FACES; face++) faces |= (unsigned)boundary_is_fault(m->boundary[cell][face]) << face;
  return (uint8_t)faces;
}

void mesh_side_vertices(const mesh *m, local_index side, local_index vertices[3]) {
  for (int k = 0; k < 3; k++) vertices[k] = m->cells[side / CELL_FACES][k + (k >= side % CELL_FACES)];
}
