/* Says whether a cell is as small as its layer and the regions near it demand. */
#pragma once

#include "mesher/bisection.h"
#include "mesher/strata.h"

/* A cell of the lattice where it lies in the box. */
typedef struct placed_cell {
  int layer; /* Of its sheet, or BOX_ANY_LAYER if it reaches into several. */
  double position[4][3];
  const stratum *column[4]; /* At each corner. */
} placed_cell;

typedef struct sizing {
  const strata *strata;
  /* For each generation, the regions that may matter to the cell that is being visited. */
  int near_count[MAX_GENERATIONS + 1];
  int *near;
} sizing;

/* Borrows the strata. Release `out` with sizing_free, after a failure too. */
status sizing_create(const strata *s, sizing *out, error *err);

/* Call it for each cell of a walk, parents first. */
bool sizing_is_too_large(sizing *s, const placed_cell *cell, int generation, double size);

void sizing_free(sizing *s);

/* The size that a demand comes to in a material of this speed. */
double fineness_size(const layered_box *b, fineness cells, double speed);
