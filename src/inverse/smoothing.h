/* Smooths what cells hold over a given length, weighted by their volumes. */
#pragma once

#include "comm/comm.h"

enum { SMOOTHED_VALUES = 3 };

typedef struct smoothed_cell {
  double center[3], volume;
  double values[SMOOTHED_VALUES]; /* Integrals over the cell. One that has a NAN is left as it is. */
  int medium;                     /* Nothing passes from one to another. */
} smoothed_cell;

/* Collective, and in place. The density, a value over the volume, becomes its mean under nearly a Gaussian with these
 * standard deviations along x, y and z. A constant density and the sum of the values stay as they are, and the map of
 * densities is symmetric and not negative in the product that the volumes weigh.
 *
 * The bits do not depend on the ranks or on the cells' order. Time and memory go with the cells, whatever the lengths.
 */
status smooth_cells(const comm *ranks, const double lengths[3], smoothed_cell *cells, int64_t count, error *err);
