/* Maps the lattice into the box: x and y along its axes, and z evenly between the tops of each two sheets. In the
 * padding the tops are those at the box's side. A box with a fault has its own map (fault_lattice.h). */
#pragma once

#include "mesher/lattice.h"

/* A cell of the lattice where it lies in the box. */
typedef struct placed_cell {
  int layer, last_layer; /* Of the highest and the lowest sheet that it reaches into. */
  double size;
  double unflipped; /* How many times that a cell of generation 1 has if it is not flipped. */
  double position[4][3];
  const stratum *column[4]; /* At each corner. */
} placed_cell;

/* Fill in the first two, and zero the rest. */
typedef struct placement {
  const strata *strata;
  const lattice *lattice;
  point_table map; /* Numbers the columns that have been read. */
  stratum *columns;
  int64_t capacity;
} placement;

bool placement_is_below_box(const placement *p, const lattice_cell *cell);

/* A cell that reaches below the box has the number of layers as its `last_layer`, and gets an endless size and no
 * positions. The columns last until the next call. */
status placement_place(placement *p, const lattice_cell *cell, placed_cell *out, error *err);

/* Where a point of the lattice or the skin lies that is not below the box. */
status placement_locate(placement *p, const int32_t point[3], double position[3], error *err);

/* The cell's volume, over what it would be if the terrain or a fault's shear did not bend between its corners. Below 0
 * it has turned over. */
double placement_fullness(const placement *p, const lattice_cell *cell, const placed_cell *placed);

/* Bit `side` is set for each box_side that the point lies on. */
uint8_t placement_sides(const placement *p, const int32_t point[3]);

void placement_forget(placement *p); /* The columns that it has read. */

void placement_free(placement *p);
