/* Describes and turns moment tensors and forces. Angles are in degrees. */
#pragma once

#include "physics/material.h"
#include "points/moment.h"

#include <stddef.h>

/* Adds to a text both planes of the best double couple, and the shares of that and of the rest. The tensor is not 0. */
void mechanism_describe(const double tensor[STRESSES], char *text, size_t size);

/* From true east and north to axes whose y lies `convergence` clockwise of north. */
void vector_turn(double convergence, double vector[3]);
void tensor_turn(double convergence, double tensor[STRESSES]);
