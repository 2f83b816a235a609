/* Viscosity within a cell, by which the padding takes out the waves that its cells are too coarse for. */
#pragma once

#include "solver/problem.h"

/* Its data is, for each cell, the rate in 1/s at which the velocity loses its polynomials of the highest degree. Those
 * of degree n go as the square of n (n + 3), so long waves and static fields stay. Readings leave it out.
 * The rates are for the problem's highest order. A cell of a lower one damps each degree alike. */
extern const term viscosity_term;

static inline double viscosity_roughness(int order) { return (order - 1) * (order + 2); }
