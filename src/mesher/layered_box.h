/* What the built-in mesher is asked for: a config's `mesh.box`. */
#pragma once

#include "mesh/box.h"
#include "mesh/geometry.h"

enum { BOX_MAX_LAYERS = 1000, BOX_MAX_REGIONS = 1000, BOX_DEFAULT_ASPECT = 10, BOX_ANY_LAYER = -1 };

/* How small cells must be. Each of the two may be 0, for no demand. */
typedef struct fineness {
  double size;
  double frequency; /* To be resolved at the local wave speed. */
} fineness;

typedef struct box_layer {
  int32_t group;
  bool is_fluid; /* The ground is the top of the first layer that is not. */
  double top;
  const void *surface; /* If not NULL, the top is this, as `height` reads it. */
  fineness cells;
  double min_thickness; /* If above 0, the next top may rise through this one: see strata.h. */
} box_layer;

/* All points within `radius` of `core`, which may be a point, and may be endless. */
typedef struct box_region {
  bounds core;
  double radius;
  fineness cells;
  double grading; /* How much the size may grow for each metre from the region. */
  int datum;      /* The layer from whose top the core's z counts, or BOX_ANY_LAYER for z itself. */
  bool has_group; /* Whether it holds only in the layers of `group`. */
  int32_t group;
} box_region;

typedef struct layered_box {
  double x[2], y[2], bottom;
  int layer_count, region_count;
  const box_layer *layers; /* From the top down. */
  const box_region *regions;
  boundary sides[BOX_SIDES];
  double max_aspect; /* How many times wider than high the cells of a thin layer may be, or 0 for the default. */

  double (*height)(const void *surface, double x, double y);

  /* For a frequency: the order of the scheme, and the speed of the slowest wave at a depth below the ground. */
  int order;
  double (*speed)(const void *medium, int32_t group, const double position[3], double depth);
  const void *medium;
} layered_box;

static inline double box_max_aspect(const layered_box *b) {
  return b->max_aspect > 0 ? b->max_aspect : BOX_DEFAULT_ASPECT;
}

static inline bool box_region_holds_in(const box_region *r, const box_layer *layer) {
  return !r->has_group || r->group == layer->group;
}

/* The first layer that is no fluid, or the first of all. */
static inline int box_ground_layer(const layered_box *b) {
  for (int layer = 0; layer < b->layer_count; layer++)
    if (!b->layers[layer].is_fluid) return layer;
  return 0;
}
