/* Any number of values at the points of space: a material, the height of the ground, an initial state. */
#pragma once

#include "base/index.h"

enum { NO_CELL = -1 };

typedef struct field {
  int size; /* The values at a point. */
  /* Several threads may call it at once. `cell` holds the point, or is NO_CELL where there is no mesh yet. */
  void (*evaluate)(const void *context, local_index cell, const double position[3], double *values);
  const void *context;
} field;
