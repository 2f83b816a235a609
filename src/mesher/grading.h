/* All that decides the cells of a graded box, and what it says of one cell. Nothing here is collective. */
#pragma once

#include "mesher/octahedron.h"
#include "mesher/sheets.h"
#include "mesher/sizing.h"

/* It points into itself, and so is never copied. */
typedef struct grading {
  layered_box box; /* As deep as it needs to be. */
  strata given;
  sheets sheets;
  lattice lattice;
  placement placement;
  sizing sizing;
  double least_cell_bytes; /* See census_check. */
} grading;

/* Release `out` with grading_free, after a failure too. */
status grading_plan(const layered_box *b, grading *out, error *err);

/* Sets `fate` to CELL_CUT if the cell is too large, by the factor `excess`. One that is small enough only if it is
 * flipped gets the cut that this needs. Call it as sizing_allow. */
status grading_size(grading *g, const lattice_cell *cell, cell_fate *fate, double *excess, error *err);

/* Whether the cell would be flipped if the lattice had all of its octahedron. */
status grading_find_flip(grading *g, const lattice_cell *cell, octahedron *o, bool *may_flip, error *err);

/* What a whole cell of the lattice is in the mesh. */
status grading_final_cell(grading *g, const lattice_cell *cell, lattice_cell *out, error *err);

/* Whether the map of the lattice bends, by terrain or by the shear of a steep fault, so that it may crush a cell. */
bool grading_is_bent(const grading *g);

/* Whether that leaves any of these cells too little of its volume. */
status grading_find_crushed(grading *g, const lattice_cell *cells, int count, bool *is_crushed, error *err);

/* The group of the layer that holds the centre, which is the sheet's own unless that reaches into the next. */
int32_t grading_group_of(const grading *g, const placed_cell *cell);

padding grading_padding(const grading *g, const layered_box *asked);

void grading_free(grading *g);
