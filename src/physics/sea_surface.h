/* A fluid's free surface under gravity: the law of kernels/faces/sea_surface.tg. */
#pragma once

#include "solver/face_group.h"

/* Makes the group of all this rank's sides with BOUNDARY_SEA_SURFACE whose cells are fluids. On a solid such a side is
 * a free surface. The sea starts level. Free the group after a failure too. */
status sea_surface_create(const problem *p, double gravity, face_group *out, error *err);

/* The coefficients that the array `height` has for a face. Their mean is the face's mean height. */
static inline int sea_surface_rows(int order) { return order * (order + 1) / 2; }
