/* Meshes a box of flat layers: a config's `mesh.box`. */
#pragma once

#include "mesh/box.h"

typedef struct box_layer {
  int32_t group;
  double top, size;
} box_layer;

typedef struct layered_box {
  double x[2], y[2], bottom;
  int layer_count;
  const box_layer *layers; /* From the top down. */
  boundary sides[BOX_SIDES];
} layered_box;

/* Bricks are no wider than the smallest `size`, and no taller than that of their own layer. */
status mesh_layered_box(const layered_box *b, mesh *out, error *err);
