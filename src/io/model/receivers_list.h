/* Lists the receivers of a config in their order: points, file, files, lines and grids. */
#pragma once

#include "model/points_locate.h"

/* A point to locate for each station. */
typedef struct receiver_list {
  int64_t count, capacity;
  model_point *points;
} receiver_list;

/* Not collective. Puts all ranks' stations in the model. Free `out->points` after a failure too. */
status receivers_list(const node *keys, model *m, receiver_list *out, error *err);
