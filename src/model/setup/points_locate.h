/* From a place as it is given to the one cell, on any rank, that has it. */
#pragma once

#include "earth/ground.h"
#include "setup/model.h"

typedef struct model_point model_point;

typedef struct model_finder {
  const mesh_slice *slice;
  locator *cells;
  ground *ground;
  void (*in_place_of_mesh)(const model *m, model_point *points, int64_t count); /* NULL, or see unmeshed.h. */
} model_finder;

typedef enum point_outcome { POINT_FOUND, POINT_UNMAPPED, POINT_WITHOUT_GROUND, POINT_OUTSIDE } point_outcome;

struct model_point {
  given_place given;
  bool prefers_fluid; /* On a face between a fluid and a solid. */
  double snap;        /* A point with a z is moved on to the ground from less than this far. */
  bool snaps_only_up, snaps_only_down;
  double snap_depth; /* It is moved with the point that is so far above it, which goes on to the ground. */
  double strength;   /* Of a source: about its moment, to compare it with the others. */

  /* What model_locate finds, alike on all ranks. */
  point_outcome outcome;
  double position[3], elevation; /* The second is the ground's height there, or NAN. */
  bool is_snapped, in_fluid;
  int32_t group;
  global_id cell;

  bool is_own; /* True on just one rank, which then has the `place`: in its slice at first, and then in its part. */
  mesh_point place;
};

/* The point's z over a ground of that height, after any snap. */
double model_point_z(const model_point *p, double elevation);

/* Sets that z, and all that goes with it. */
void model_settle_height(model_point *p, double elevation);

/* Sets the point's x and y, or marks it POINT_UNMAPPED. It needs no mesh. */
void model_project(const model *m, model_point *p);

/* Collective. All ranks give the same points. One that is not in the mesh is no failure here: see its `outcome`. */
status model_locate(const model *m, const model_finder *finder, model_point *points, int64_t count, error *err);

/* Not collective. Finds the points that are in this rank's part. */
void model_claim_points(const model *m, model_point *points, int64_t count);

/* The number in this rank's part of a cell of the whole mesh, or -1. */
local_index model_own_cell(const model *m, global_id cell);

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
