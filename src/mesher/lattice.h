/* Lays a lattice of cubes over the box, from its top down, with each layer's top on a plane of the cubes or of their
 * halves, quarters and so on. To end on a plane a layer is taken to be thicker than it is, so its cells come out
 * flatter than cubes; a finer plane needs less of that, but forces small cells all along it. plan.h chooses.
 *
 * Across a padded side the lattice goes on, and its cubes are joined into larger ones, from which the bisection starts.
 * The side itself lies between the cells at the ground, so maps end there; but not in a box with a fault. */
#pragma once

#include "mesh/padding.h"
#include "mesher/bisection.h"
#include "mesher/fault.h"
#include "mesher/skin.h"

enum { MOST_KNOTS = BOX_MAX_LAYERS + 5 };

/* Where the lattice lies along an axis. It is even between two knots. */
typedef struct lattice_axis {
  int count;
  double point[MOST_KNOTS], at[MOST_KNOTS];
} lattice_axis;

enum { ALONG_STRIKE, DOWN_DIP };

/* Where a fault lies in the lattice: see fault_lattice.h. */
typedef struct lattice_fault {
  const box_fault *given; /* NULL if there is none. */
  fault_frame frame;
  double ends[2][2];   /* Its first and last point in those two directions. The second is along the third axis. */
  double plane, slope; /* Across the strike it is at the first, plus the second times the point on the third axis. */
  double heights[2];   /* Of its upper and its lower edge, in m. */
  bool has_wall[2];    /* Whether the axis across the strike ends without padding. */
} lattice_fault;

typedef struct lattice {
  bisection bisection; /* Its third axis points down. The last cubes may reach below the box. */
  double width;        /* Of a cube in m: the larger of those along x and y. */
  int layer_count;
  int32_t *planes;      /* Of each layer's top, and of the bottom. */
  double *followed;     /* How far into the padding cells keep to each of those, in m. */
  lattice_axis axes[3]; /* The third only with a fault. */
  lattice_fault fault;
  skin skin;
  double top, bottom; /* Of the mesh. The top counts only if that is padded. */
  padding padding;
  double least_cells; /* See demand_estimate. */
} lattice;

/* Release `out` with lattice_free, after a failure too. */
status lattice_plan(const strata *s, lattice *out, error *err);

static inline bool lattice_has_fault(const lattice *l) { return l->fault.given != NULL; }

/* A share of the way from one place to another, exact at both ends. */
static inline double lattice_between(double from, double to, double point, double last) {
  return point == last ? to : from + (to - from) * point / last;
}

static inline double lattice_position(const lattice_axis *a, double point) {
  int knot = 0;
  while (a->point[knot + 1] < point) knot++;
  return lattice_between(a->at[knot], a->at[knot + 1], point - a->point[knot], a->point[knot + 1] - a->point[knot]);
}

void lattice_free(lattice *l);
