/* The impedances on the two sides of a face, for any materials. */
#pragma once

#include "solver/equation.h"

/* Symmetric matrices. The admittance is the inverse of the others' sum. */
typedef struct impedances {
  double own[3][3], other[3][3], admittance[3][3];
} impedances;

impedances impedances_of(const surroundings *s, int face);
