/* The plan of a run whose mesh is too large to make here, from a sample of its cells. */
#pragma once

#include "plan/forecast.h"

typedef struct estimate {
  double cells, fluid_cells, padding_cells;
  double lower_cells;    /* Those below the highest order. */
  double started_share;  /* See model_whole. */
  lts_clusters clusters; /* With no `of_cell` and no `start`. */
} estimate;

/* For a model on one rank that has a sample. Fills in the forecast as forecast_count does, for parts that are as even
 * as a partition may leave them. The sample's cells have no neighbours, so no step is shortened for one, and no face is
 * on a fault. */
status estimate_run(const model *m, int parts, estimate *out, forecast *f, error *err);
