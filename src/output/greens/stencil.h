/* Lagrange's interpolation in a grid of foci. The strain jumps where the material does, so a stencil grows from the
 * grid's cell around its point only as far as the nodes are alike. Private to this module. */
#pragma once

#include "setup/foci.h"

enum { STENCIL_NODES = 6 };

/* In m. Places that differ by less are the same. */
static const double SAME_PLACE = 1e-3;

typedef struct stencil {
  int64_t first[3];
  int counts[3];
  double weights[3][STENCIL_NODES];
  double rough[3][STENCIL_NODES]; /* Without the farthest node. */
} stencil;

/* Fails with a message that goes on from the place. */
status stencil_find(const focus_grid *g, const focus *nodes, const double position[3], stencil *out, error *err);

static inline int64_t grid_node(const focus_grid *g, int64_t i, int64_t j, int64_t k) {
  return (k * g->counts[1] + j) * g->counts[0] + i;
}
