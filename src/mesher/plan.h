/* Chooses the width of the lattice's cubes, and the plane of each layer's top, that make a run cheapest by an estimate.
 */
#pragma once

#include "mesher/demand.h"
#include "mesher/skin.h"

/* The first column of cells in a padded box is this much narrower than the others. The box's centre and its other round
 * fractions then miss the vertices, where a receiver is several times less accurate. */
static const double NARROWING = 0.15;

/* A layer may be this much thicker than its cubes, so that gentle terrain does not cost another plane. */
static const double MOST_STRETCH = 1.05;

typedef struct plan {
  double cubes[2], edge[2]; /* Along x and y, in the user's box. */
  double width;
  double column;  /* In cubes: the width of the cells at the ground, of which a padded box has a whole number. */
  double joined;  /* So many cubes along each axis make one that the bisection starts from. */
  double *planes; /* In cubes. */
  skin skin;
  double cells; /* At least so many, for the planes alone. */
  double work;  /* In cells over their time step, in no particular unit. */
} plan;

typedef struct planner {
  const strata *strata;
  const layer_demand *demands;
  double thickness, lasts; /* Of the padding, or 0. */
  double stretch;          /* See padding.h. */
} planner;

/* Borrows both. */
planner planner_of(const strata *s, const layer_demand *demands);

/* `p` brings room for a plane for each layer and the bottom. Its work is infinite if no plan fits. */
void plan_choose(const planner *n, plan *p);

/* For a cell of a cube that is so wide and so high, in m. One of generation 1 is taken to be flipped, if the box has
 * BCC cells. */
double plan_cell_size(const layered_box *b, double width, double height, int generation);

/* What the box's fault adds to the height of a layer's cubes, in m: see fault_extra_height. */
double plan_extra_height(const strata *s, int layer);

static inline int padded_ends(const layered_box *b, int axis) { return b->padded[2 * axis] + b->padded[2 * axis + 1]; }

/* The plane that costs nothing to follow, as it is one of the largest cubes': the ground under padded air, or the top.
 */
int plan_anchor(const layered_box *b);

/* A jump's trapped waves: how far into the padding they must be followed, and how far they get and back in the run. */
typedef struct trap {
  double needed, reached; /* In m. */
} trap;

/* For the floor of a layer, along which cells are so wide. */
trap plan_trap_under(const planner *n, int layer, double cell);
