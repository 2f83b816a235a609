/* The one material that stands for a medium in a tetrahedron. The density is its mean. The P and S moduli are their
 * harmonic means, which is exact for long waves that cross fine layers, and 1 / Q is the mean weighted by compliance,
 * which is the same rule for complex moduli. */
#pragma once

#include "earth/medium.h"

typedef enum average_outcome {
  AVERAGE_DONE,
  AVERAGE_OUTSIDE, /* A corner is beyond the grid. */
  AVERAGE_GAP,     /* The grid has no data for a part of the cell. */
  AVERAGE_MIXED    /* The cell is part fluid and part solid. */
} average_outcome;

/* The corners are places from medium_locate. Safe for threads. */
average_outcome medium_average(const medium *m, const double corners[4][3], material *out);
