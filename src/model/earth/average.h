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

/* Means of one table that have been found. A flat mesh has many cells over the same depths. Zero it at first, and give
 * each thread its own. */
enum { AVERAGE_MEMORY = 1024 };
typedef struct average_memory {
  struct remembered_average {
    double depths[6]; /* Of the corners in order, and the ends. */
    material mean;
    average_outcome outcome;
  } slots[AVERAGE_MEMORY];
} average_memory;

/* The last step of medium_read. */
status medium_prepare_averages(medium *m, error *err);

/* The corners are places from field_data_locate. Beyond `ends`, on the third axis, the medium goes on as it is there.
 * Whatever the outcome, *out is the mean of the nearest data of the larger phase, if the corners are numbers. Safe for
 * threads. */
average_outcome medium_average(const medium *m, const double corners[4][3], const double ends[2], material *out);

/* For a computed medium, which can fail at a point. A cell of both phases is refused. */
status medium_average_computed(const medium *m, int32_t group, const double corners[4][3], const double ends[2],
                               material *out, error *err);

/* As medium_average, to the bit. */
average_outcome medium_average_with(average_memory *memory, const medium *m, const double corners[4][3],
                                    const double ends[2], material *out);
