/* Says how small a cell must be: for its layer, for the regions near it, and for a material or a top that varies. In
 * the padding, that is the size at the nearest place in the box, plus a share of the distance to it. */
#pragma once

#include "mesher/placement.h"

/* The cells of the skin count as a generation after all others. */
enum { SKIN_GENERATION = MAX_GENERATIONS + 1, SIZING_ROWS = SKIN_GENERATION + 2 };

typedef struct sizing {
  const strata *strata;
  const lattice *lattice;
  /* For each generation, the regions that may matter to the cell that is being visited. */
  int near_count[SIZING_ROWS];
  int *near;
} sizing;

/* Borrows the strata and the lattice. Release `out` with sizing_free, after a failure too. */
status sizing_create(const strata *s, const lattice *l, sizing *out, error *err);

/* The largest size that the cell may have, or 0 if it crosses a plane that it must keep to. Call it for each cell of a
 * walk, parents first. */
double sizing_allow(sizing *s, const placed_cell *cell, int generation);

/* For cells that are not met in a walk. After a cell's turn, the first sums up the regions that may matter to its
 * halves. Before a half's turn, the second brings them back; all bits stand for all regions. */
uint64_t sizing_remember(const sizing *s, int generation);
void sizing_recall(sizing *s, int generation, uint64_t regions);

void sizing_free(sizing *s);
