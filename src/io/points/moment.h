/* Moment tensors as source files state them: in east, north and up, by components or by the angles of a fault, in
 * degrees. */
#pragma once

#include "base/stress.h"

static const double DYNE_CM = 1e-7; /* In N m. */

/* The ways in which a fault can move: along the rake, at a right angle to it in the fault's plane, and apart. */
typedef enum slip_direction { SLIP_ALONG, SLIP_ACROSS, SLIP_OPENING, SLIP_DIRECTIONS } slip_direction;

/* The unit vectors along the strike and up the dip. */
void fault_directions(double strike, double dip, double along[3], double up_dip[3]);

/* With Aki and Richards' u and n: u n' + n u', which for slip in the plane is the double couple of unit moment. */
void fault_tensor(double strike, double dip, double rake, slip_direction direction, double out[STRESSES]);

/* The root of half the sum of all nine squared components. */
double scalar_moment(const double tensor[STRESSES]);

double moment_of_magnitude(double magnitude);
double magnitude_of_moment(double moment);
