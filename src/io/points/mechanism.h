/* Moment tensors, in east, north and up and in the order of the stresses. Angles are in degrees. */
#pragma once

#include "solver/problem.h"

#include <stddef.h>

enum { STRESSES = VX };

static const double DYNE_CM = 1e-7; /* In N m. */

/* The ways in which a fault can move: along the rake, at a right angle to it in the fault's plane, and apart. */
typedef enum slip_direction { SLIP_ALONG, SLIP_ACROSS, SLIP_OPENING, SLIP_DIRECTIONS } slip_direction;

/* With Aki and Richards' u and n: u n' + n u', which for slip in the plane is the double couple of unit moment. */
void fault_tensor(double strike, double dip, double rake, slip_direction direction, double out[STRESSES]);

/* The root of half the sum of all nine squared components. */
double scalar_moment(const double tensor[STRESSES]);

/* Adds to a text both planes of the best double couple, and the shares of that and of the rest. The tensor is not 0. */
void mechanism_describe(const double tensor[STRESSES], char *text, size_t size);

double moment_of_magnitude(double magnitude);
double magnitude_of_moment(double moment);

/* From true east and north to axes whose y lies `convergence` clockwise of north. */
void vector_turn(double convergence, double vector[3]);
void tensor_turn(double convergence, double tensor[STRESSES]);
