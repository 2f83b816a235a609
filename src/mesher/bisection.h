/* A lattice of cubes, each of six Kuhn tetrahedra and mirrored in its neighbours, refined by Maubach's bisection. That
 * makes three shapes, one for each generation, after which they come again at half the size.
 *
 * No cell is stored. A cell is cut at the middle of an edge, as are all others that have the edge, so the set of those
 * midpoints is the mesh. It is conforming if each midpoint's parents, which make the cells around its edge, are in the
 * set too, and those follow from its coordinates. */
#pragma once

#include "mesher/point_table.h"

enum { MAX_GENERATIONS = 3 * LATTICE_BITS + 1, MOST_AROUND_EDGE = 8 };

typedef struct lattice_cell {
  int32_t corner[4][3];
  int generation; /* At a multiple of 3 the cell is a sixth of a cube, and has an edge along each axis. */
} lattice_cell;

/* Fill in all but `cuts`, and release that with point_table_free. */
typedef struct bisection {
  int32_t cube;     /* The edge of the first cubes: a power of 2. */
  int32_t cubes[3]; /* Along each axis. */
  bool periodic[3]; /* Opposite sides are then cut alike. */
  point_table cuts;
} bisection;

typedef enum cell_fate { CELL_WHOLE, CELL_CUT, CELL_SKIPPED } cell_fate;

/* `fate` comes as CELL_CUT or CELL_WHOLE. The visitor may have a whole cell cut, or the halves of any skipped. */
typedef status cell_visitor(void *context, const lattice_cell *cell, cell_fate *fate, error *err);

/* Visits each cell, and then its halves. A cut spreads to the neighbours, also to those that were visited before. */
status bisection_walk(bisection *b, cell_visitor *visit, void *context, error *err);

/* The cells of generation 0, in the order of a walk. */
int64_t bisection_root_count(const bisection *b);
lattice_cell bisection_root(const bisection *b, int64_t root);

/* Gives the midpoint at which the cell would be cut. Returns false if the lattice is too coarse to have it. */
bool bisection_middle(const bisection *b, const lattice_cell *cell, int32_t middle[3]);

/* Lists the other cells that a cut of this one cuts too, but not across a periodic side. Returns their number. */
int bisection_ring(const bisection *b, const lattice_cell *cell, lattice_cell out[MOST_AROUND_EDGE]);

/* Side 0 comes first in a walk. */
lattice_cell bisection_half(const lattice_cell *cell, int side);

/* The first refuses a cell whose midpoint the lattice lacks. The second also does bisection_cut there. */
status bisection_check_cut(const bisection *b, const lattice_cell *cell, error *err);
status bisection_cut_cell(bisection *b, const lattice_cell *cell, error *err);

/* Cuts all cells at this midpoint, which is in the lattice, and first those that they come from. */
status bisection_cut(bisection *b, const int32_t middle[3], error *err);
