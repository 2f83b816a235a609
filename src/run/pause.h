/* Looks at a forward run between its steps. Both calls are collective, and neither changes a result. */
#pragma once

#include "run/simulation.h"

typedef struct run_pause {
  double time;     /* The t that the run has reached. */
  bool is_stopped; /* A request has ended it. */
} run_pause;

/* After simulation_start. Steps to the first sync tick at or after that t, unless the run is over before. */
status simulation_pause_at(simulation *s, double time, run_pause *out, error *err);

/* After that: as solver_values. */
status simulation_values(simulation *s, int64_t count, const mesh_point *points, double *values, error *err);
