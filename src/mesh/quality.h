/* How well shaped a mesh's cells are. A cell's quality is its inradius over its longest edge, scaled so that a regular
 * tetrahedron has 1. A sixth of a cube has 0.59, and a sliver nearly 0. */
#pragma once

#include "comm/comm.h"
#include "mesh/padding.h"

/* A cell of less quality than this is a sliver. */
#define SLIVER_QUALITY 0.05

typedef struct mesh_quality {
  double worst, mean;
  double worst_at[3];    /* The centre of the first cell that has the worst. */
  double smallest_angle; /* Between two faces of a cell, in degrees. */
  int64_t slivers;
} mesh_quality;

/* Collective. Of all the ranks' slices together, and the same however the mesh is sliced. Any padding is left out: its
 * cells may be far wider than high, but are no lower than those in the box. */
mesh_quality mesh_measure_quality(const comm *ranks, const mesh *slice, const padding *around);
