/* The cell that sets the time step. */
#pragma once

#include "physics/material.h"

typedef struct bottleneck {
  global_id cell; /* From 0, in the mesh's order: the first of those with the smallest step. */
  int32_t group;
  double limit; /* The largest step that it allows. */
  double center[3], inradius, longest_edge, vp;
  int64_t like_cells; /* Those that allow less than twice its step, itself included. */
} bottleneck;

/* Collective, and the same on all ranks. */
status bottleneck_find(const problem *p, bottleneck *out, error *err);
