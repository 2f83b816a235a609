/* Viscosity within a cell, by which the padding takes out the waves that its cells are too coarse for. */
#pragma once

#include "solver/problem.h"

/* Its data is, for each cell, the rate in 1/s at which the velocity loses its polynomials of the highest degree. Those
 * of degree n go as the square of n (n + 3), so long waves and static fields stay. Readings leave it out. */
extern const term viscosity_term;
