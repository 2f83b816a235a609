/* The term of kernels/displacement.tg. It is in the cells of all samplers that have `integral_columns`. */
#pragma once

#include "solver/term.h"

extern const term displacement_term; /* Its data is not read. */

/* The numbers that a checkpoint has for each of those cells. */
int displacement_state_size(int order);
