/* A sum whose bits do not depend on the order of its terms, or on how they are shared among ranks. */
#pragma once

#include "comm/comm.h"

/* Collective. Each term is cut off below 2^-77 of the largest. Infinite if any term is not finite. */
double total_of(const comm *ranks, const double *terms, int64_t count);
