/* as_run/displacements.csv: the horizontal displacement of a few receivers, for the report's response spectra. A run
 * writes it if it records no displacement, since the velocity near a source will not do (horizontal_motion.h).
 *
 * After the time it has two columns for each receiver, ux_N and uy_N, where N is its row in as_run/stations.csv. */
#pragma once

#include "report/data.h"
#include "seismograms/traces.h"

enum { MAX_DISPLACEMENTS = 64 };

/* Gives the rising rows, from 0, of receivers that are spread evenly among those that the page shows. Returns their
 * number. */
int displacements_choose(int64_t receivers, int64_t rows[MAX_DISPLACEMENTS]);

typedef struct displacement_name {
  char text[32];
} displacement_name;

displacement_name displacement_name_of(int64_t row, int axis);

/* Starts zeroed. The traces have no interval. */
typedef struct displacements {
  int count;
  int64_t rows[MAX_DISPLACEMENTS];
  trace traces[MAX_DISPLACEMENTS];
} displacements;

/* For a run with so many receivers. There are none if it has left no such file, and they end where that is damaged.
 * Release `out` after a failure too. */
status displacements_read(page_data *d, int64_t receivers, displacements *out, error *err);

void displacements_free(displacements *all);
