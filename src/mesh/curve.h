/* Orders cells along a Hilbert curve, so that cells close in the order are close in space. */
#pragma once

#include "mesh/mesh.h"

/* Writes a key below 2^63 for each cell's centre. Centres within 2^-21 of the mesh's length may share a key. */
status mesh_curve_keys(const mesh *m, uint64_t *keys, error *err);
