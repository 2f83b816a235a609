/* Lists the receivers of a config in their order: points, file, files, lines and grids. */
#pragma once

#include "setup/points_locate.h"

/* In m. The twelve digits of as_run/stations.csv may lift a receiver off a slope. */
#define STORED_ROUNDING 1e-4

/* A point to locate for each station. */
typedef struct receiver_list {
  int64_t count, capacity;
  model_point *points;
  bool skips_outside;
} receiver_list;

/* Not collective. Once they are located, refuses those outside the mesh, or moves them to the model's `skipped`. */
status receivers_check_inside(receiver_list *list, model *m, error *err);

/* Not collective. Puts all ranks' stations in the model. Free `out->points` after a failure too. */
status receivers_list(const node *keys, model *m, receiver_list *out, error *err);
