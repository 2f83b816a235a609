/* A bisection that the ranks share. Each has an even run of its cells, in the order of a walk, and the cuts whose home
 * it is (homes.h). The lattice's own table of cuts is only a rank's notebook. What returns a status is collective. */
#pragma once

#include "mesher/placement.h"

typedef struct forest_cell {
  lattice_cell cell;
  bool is_new;      /* It is not yet known whether it is cut. */
  uint64_t regions; /* See sizing_remember. Its halves inherit them. */
} forest_cell;

/* Fill in the first three, and zero the rest. */
typedef struct forest {
  const comm *ranks;
  lattice *lattice;
  const placement *placement;
  point_table cuts;
  forest_cell *cells; /* None is below the box. */
  int64_t count, total;
} forest;

/* Starts again from the uncut cubes. */
status forest_plant(forest *f, error *err);

/* Puts the halves of the cells that `fates` cuts in their place, notes those cuts, and drops the skipped cells. */
status forest_cut(forest *f, const cell_fate *fates, error *err);

/* Takes in the cuts that the ranks have noted, and cuts the cells by all there are. Afterwards a rank's notebook has
 * what octahedron_is_whole asks of its cells. */
status forest_grow(forest *f, error *err);

void forest_free(forest *f);
