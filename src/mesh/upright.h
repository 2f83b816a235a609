/* Meshes whose z points down, and the rotation that puts them upright. */
#pragma once

#include "comm/comm.h"
#include "mesh/mesh.h"

/* Collective. Whether most of what is seen of the mesh from below is a free surface, and little of it from above. */
bool mesh_is_upside_down(const comm *ranks, const mesh *m);

/* The same for a mesh with air, which need have no free surface: by the densities of its lowest and highest cells. */
static inline bool densities_are_upside_down(double lowest, double highest) { return 100 * lowest < highest; }

/* The first cell whose centre is lowest, and the first whose centre is highest. Without cells, z is infinite. */
typedef struct mesh_ends {
  local_index cell[2];
  double z[2];
} mesh_ends;

mesh_ends mesh_find_ends(const mesh *m);

/* From north, east and down to east, north and up: half a turn about (1, 1, 0), so it is its own inverse. */
static inline void upright_vector(double v[3]) {
  const double north = v[0];
  v[0] = v[1];
  v[1] = north;
  v[2] = 0 - v[2]; /* Never -0. */
}

/* Under that turn, a tensor's component in the order xx, yy, zz, xy, yz, xz is this other one, times this sign. */
static const int UPRIGHT_COMPONENT[6] = {1, 0, 2, 3, 5, 4}, UPRIGHT_SIGN[6] = {1, 1, 1, 1, -1, -1};

void mesh_turn_upright(mesh *m);
