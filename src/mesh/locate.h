/* Finds the cell that holds a point. */
#pragma once

#include "mesh/geometry.h"

#include <stdbool.h>

typedef struct mesh_point {
  local_index cell;
  double barycentric[4];
} mesh_point;

/* The position may lie outside the cell. */
mesh_point mesh_point_in(const mesh *m, local_index cell, const double position[3]);

typedef struct locator locator;

/* Borrows the mesh and `preferred`, which has a flag per cell or is NULL. */
status locator_create(const mesh *m, const bool *preferred, locator **out, error *err);

/* A point on a face, edge or vertex, to within rounding, belongs to the first preferred cell that touches it, or
 * else to the first cell. Returns false for a point outside the mesh. */
bool locator_find(const locator *l, const double position[3], mesh_point *out);

/* The same, but it prefers the cells whose flag is `wanted`. */
bool locator_find_flagged(const locator *l, const double position[3], bool wanted, mesh_point *out);

/* Calls `visit` for each cell whose bounds are within `reach` of a point along every axis, in no particular order. */
void locator_visit(const locator *l, const double position[3], double reach, void (*visit)(void *, local_index),
                   void *context);

/* For a part of a mesh: allows the rounding that a locator of the whole mesh, with these bounds, would. */
void locator_set_whole(locator *l, const bounds *whole);

void locator_destroy(locator *l); /* Accepts NULL. */
