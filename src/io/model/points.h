/* The keys `sources` and `receivers`. What returns a status is collective, unless it says otherwise. */
#pragma once

#include "config/config.h"
#include "points/stations.h"
#include "solver/problem.h"

typedef struct model model;

typedef struct model_points {
  point_source *sources;
  stations stations; /* In the order of the problem's receivers. */
  mesh_point *receivers;
} model_points;

status model_load_points(const node *config, model *m, error *err);
void model_points_free(model_points *points);

/* The steps of model_load_points. */
status model_load_sources(const node *config, const locator *cells, model *m, error *err);
status model_load_receivers(const node *config, const locator *cells, model *m, error *err);

typedef struct model_point {
  double position[3];
  bool prefers_fluid; /* On a face between a fluid and a solid. */

  /* What model_locate finds, alike on all ranks. */
  bool is_inside, in_fluid;
  bool is_tied; /* It touches another cell that could as well have had it. */
  int32_t group;

  bool is_own; /* True on just one rank, which then has the `place`. */
  mesh_point place;
} model_point;

status model_locate(const model *m, const locator *cells, model_point *points, int64_t count, error *err);

/* Not collective. Says where a point is and where the mesh is. The caller adds the place to the message. */
status model_check_inside(const model *m, const model_point *point, error *err);
