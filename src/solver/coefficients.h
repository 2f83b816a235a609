/* Works out each cell's geometry, material and impedances, in double, for the kernels. */
#pragma once

#include "solver/store.h"

void coefficients_fill(const problem *p, const lts_clusters *c, const store *s);
