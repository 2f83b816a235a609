/* The ground of a mesh: the top of its solid cells, with or without a fluid above. */
#pragma once

#include "mesh/slice.h"
#include "physics/material.h"

typedef enum ground_kind {
  GROUND_NONE,
  GROUND_FREE,         /* A solid's free surface. */
  GROUND_UNDER_AIR,    /* A solid under a fluid that ground_is_air. */
  GROUND_SEA_FLOOR,    /* A solid under any other fluid. */
  GROUND_FLUID_SURFACE /* A fluid's free surface. It is not ground, but has a map of its own. */
} ground_kind;

/* Whether a fluid counts as air: it has less than a twentieth of the density of what lies below it. */
static inline bool ground_is_air(const material *fluid, const material *below) {
  return fluid->rho < 0.05 * below->rho;
}

/* What a side of one of the mesh's own cells is. Only those that face up count, and between a solid and a fluid only
 * the solid's, so that each face counts on one rank. `materials` has the cells and the ghosts. */
ground_kind ground_side_kind(const mesh *m, const material *materials, local_index side);

/* The upward sides of solid cells that have no solid above them, whatever their boundary. In a mesh with no solid at
 * all, those of its top. */
typedef struct ground ground;

/* Collective, and borrows nothing. `fluid` has a flag for each cell. Each rank
 * gets the ground of the whole mesh, as far as it lies over or under that rank's own cells. */
status ground_of_slice(const comm *ranks, const mesh_slice *s, const bool *fluid, ground **out, error *err);

/* The height of the highest ground at x and y, or NAN if there is none. Not collective, and safe for threads. For a
 * point of one of this rank's cells it has the same bits on any number of ranks. */
double ground_height(const ground *g, double x, double y);

/* Collective. The same for points anywhere, of which all ranks give the same list, as pairs of x and y. */
void ground_heights(const comm *ranks, const ground *g, const double *xy, int64_t count, double *heights);

void ground_destroy(ground *g); /* Not collective. Accepts NULL. */
