/* Puts a box's fault on a plane of the lattice, so that no cell is split or has a vertex moved by itself.
 *
 * The lattice is turned to the strike, and its cubes are a power of 2 times the fault's size. A *steep* fault is an
 * upright plane of the cubes, which are sheared to the dip at its depths. Any other is the plane through their
 * diagonals, and the cubes' height and width are in the ratio of the dip. Knots on the three axes bring the nearest
 * planes of the lattice on to the fault's edges. Cells are then cut until none lies across the fault or an edge, and
 * are not flipped if that would undo it. */
#pragma once

#include "mesher/placement.h"
#include "mesher/plan.h"

/* Lays all three axes, in the plan's cubes, once `out` has its top and bottom. The padding is so thick. */
status fault_lay_axes(const strata *s, const plan *p, double thickness, lattice *out, error *err);

/* Turns those cubes into so many points each. Returns false if those are too coarse. */
bool fault_fix_points(lattice *l, double points);

/* The rest is for a lattice with a fault. */

void fault_locate(const lattice *l, const int32_t point[3], double position[3]);

/* Whether the cell lies across the fault, or has a face that lies across one of its edges. */
bool fault_crosses(const lattice *l, const lattice_cell *cell);

/* The largest size that the fault allows the cell, or 0 if it crosses it. */
double fault_allow(const lattice *l, const lattice_cell *cell, const placed_cell *placed);

bool fault_has_face(const lattice *l, const lattice_cell *cell, int face);
