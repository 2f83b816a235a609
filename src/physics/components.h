/* The components in which every equation shows its solution. Tension is positive. */
#pragma once

#include "base/stress.h"
#include "solver/problem.h"

enum { SXX, SYY, SZZ, SXY, SYZ, SXZ, VX, VY, VZ };

_Static_assert(VZ + 1 == (int)COMPONENTS && VX == (int)STRESSES, "the stresses come first, and then the velocity");
