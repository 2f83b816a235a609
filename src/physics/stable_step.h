/* The longest stable step of one isotropic cell, whatever its neighbours.
 *
 * The step is limited by the damping of the upwind flux: it must stay below 2 over that operator's largest eigenvalue.
 * In energy variables the operator is a sum over the faces of (lift times trace) x |A_n|, with one block for the
 * velocities and one for the stresses. Its worst mode sits on an edge, on a vertex or on all faces, and there the two,
 * three or four faces overlap by a constant of the order. docs/method.md has the formula. */
#pragma once

#include "mesh/geometry.h"
#include "physics/material.h"

/* vs is 0 in a fluid. */
double stable_step(int order, const cell_geometry *g, double vp, double vs);

static inline double stable_step_of_material(int order, const cell_geometry *g, const material *m) {
  return stable_step(order, g, material_vp(m), material_vs(m));
}
