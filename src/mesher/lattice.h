/* Lays a grid of cubes over the box, from its top down, with each layer's top on a plane of the cubes or of their
 * halves, quarters and so on. To end on a plane a layer is taken to be thicker than it is, so its cells come out
 * flatter than cubes; a finer plane needs less of that, but forces small cells all along it. The width of the cubes
 * and the planes are those that make a run cheapest, by an estimate. */
#pragma once

#include "mesher/bisection.h"
#include "mesher/strata.h"

typedef struct lattice {
  bisection grid;  /* Its third axis points down. The last cubes may reach below the box. */
  double width;    /* Of a cube in m: the larger of those along x and y. */
  int32_t *planes; /* Of each layer's top, and of the bottom. */
} lattice;

/* Release `out` with lattice_free, after a failure too. */
status lattice_plan(const strata *s, lattice *out, error *err);

/* In m, for a cell of the grid. */
double lattice_cell_size(double width, int generation);

void lattice_free(lattice *l);
