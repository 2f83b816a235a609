/* Lays a lattice of cubes over the box, from its top down, with each layer's top on a plane of the cubes or of their
 * halves, quarters and so on. To end on a plane a layer is taken to be thicker than it is, so its cells come out
 * flatter than cubes; a finer plane needs less of that, but forces small cells all along it. plan.h chooses.
 *
 * Across a padded side the lattice goes on, and its cubes are joined into larger ones, from which the bisection starts.
 * The side itself lies between the cells at the ground, so maps end there. */
#pragma once

#include "mesh/padding.h"
#include "mesher/bisection.h"
#include "mesher/strata.h"

/* Where the lattice lies along x or y. It is even between two knots. */
typedef struct lattice_axis {
  int count;
  int32_t point[5];
  double at[5];
} lattice_axis;

typedef struct lattice {
  bisection bisection; /* Its third axis points down. The last cubes may reach below the box. */
  double width;        /* Of a cube in m: the larger of those along x and y. */
  int layer_count;
  int32_t *planes;  /* Of each layer's top, and of the bottom. */
  double *followed; /* How far into the padding cells keep to each of those, in m. */
  lattice_axis axes[2];
  double top, bottom; /* Of the mesh. The top counts only if that is padded. */
  padding padding;
  double least_cells; /* See demand_estimate. */
} lattice;

/* Release `out` with lattice_free, after a failure too. */
status lattice_plan(const strata *s, lattice *out, error *err);

void lattice_free(lattice *l);
