/* The inputs that the tests of sources and places share. */
#pragma once

#include <stdio.h>

/* Rock of mu = 1e10 and lambda = 2e10 Pa up to z = 100 m, under air, 4 km wide. It has one force and one receiver. */
extern const char FLAT_CASE[];

/* The setting that makes its ground the plane of `slope_at`, from a grid that has to be in slope.xyz. */
extern const char SLOPE_SETTING[], SLOPE_GRID[];
double slope_at(double x, double y);

/* An SRF 1.0 of side x side subfaults of 1e4 m^2 in metres, which each slip 1 m along the strike. The first is at
 * (-1500, 10), 150 m deep, and starts last. */
void write_fault(FILE *file, int side);
