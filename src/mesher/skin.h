/* The *skin* is the first sheets of a box, where they are thin beside their cells. Bisection would halve their cells'
 * height with their width, and so shorten the time step for no gain. So they have no room in the lattice. Instead each
 * triangle of its top is drawn up through them, as a stack of prisms, and each prism is cut into three cells.
 *
 * The prisms' tops are *levels*, from 0 at the top of the box. In the lattice, level n has the third coordinate
 * LATTICE_LIMIT - n, and the level under the last prism has 0. */
#pragma once

#include "mesher/bisection.h"

enum { MAX_SKIN_LEVELS = 32, CELLS_PER_PRISM = 3 };

typedef struct skin {
  int sheets, levels;                   /* Both are 0 if there is none. */
  int first_level[MAX_SKIN_LEVELS + 1]; /* Of each sheet, and where the last ends. */
} skin;

static inline bool skin_has_point(const skin *s, int32_t down) { return down > LATTICE_LIMIT - s->levels; }
static inline int skin_level(const skin *s, int32_t down) { return down == 0 ? s->levels : LATTICE_LIMIT - down; }

int skin_sheet_of(const skin *s, int level);

/* The number of prisms that stand on a cell of the lattice: all levels' if it has a face on the top, and else 0. */
int skin_prisms_on(const skin *s, const lattice_cell *cell);

static inline int skin_cells_on(const skin *s, const lattice_cell *cell) {
  return CELLS_PER_PRISM * skin_prisms_on(s, cell);
}

/* One of their cells, counted from the top. The first of a prism has its top in the last three corners, and its corner
 * 0 under corner 1. */
lattice_cell skin_cell(const skin *s, const lattice_cell *under, int number);
