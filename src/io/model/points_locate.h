/* From a place as it is given to the one cell, on any rank, that has it. */
#pragma once

#include "model/model.h"
#include "points/ground.h"

typedef struct model_finder {
  locator *cells;
  ground *ground;
} model_finder;

typedef enum point_outcome { POINT_FOUND, POINT_UNMAPPED, POINT_WITHOUT_GROUND, POINT_OUTSIDE } point_outcome;

typedef struct model_point {
  given_place given;
  bool prefers_fluid; /* On a face between a fluid and a solid. */
  double snap;        /* A point with a z is moved on to the ground from less than this far. */

  /* What model_locate finds, alike on all ranks. */
  point_outcome outcome;
  double position[3], elevation; /* The second is the ground's height there, or NAN. */
  bool is_snapped, in_fluid;
  bool is_tied; /* It touches another cell that could as well have had it. */
  int32_t group;

  bool is_own; /* True on just one rank, which then has the `place`. */
  mesh_point place;
} model_point;

/* Sets the point's x and y, or marks it POINT_UNMAPPED. It needs no mesh. */
void model_project(const model *m, model_point *p);

/* Collective. All ranks give the same points. One that is not in the mesh is no failure here: see its `outcome`. */
status model_locate(const model *m, const model_finder *finder, model_point *points, int64_t count, error *err);

/* Says why a point was not found, and where the mesh is. The caller adds the place to the message. */
status model_check_inside(const model *m, const model_point *point, error *err);

/* Whether its x and y, in either order, are the longitude and latitude of a place in the mesh. */
bool model_point_looks_like_degrees(const model *m, const model_point *point);

/* A point's longitude and latitude, or NAN. */
void model_point_degrees(const model *m, const model_point *point, double *longitude, double *latitude);

/* The keys x and y, or longitude and latitude; and z, depth or height. The second reads only those three, and leaves
 * `out` as it is if there are none. */
status model_read_place(const node *keys, given_place *out, error *err);
status model_read_level(const node *keys, given_place *out, bool *found, error *err);

/* Collective. The steps of model_load_points. */
status model_load_sources(const node *config, const model_finder *finder, model *m, error *err);
status model_load_receivers(const node *config, const model_finder *finder, model *m, error *err);
