/* What the built-in mesher is asked for: a config's `mesh.box`. */
#pragma once

#include "comm/comm.h"
#include "mesh/box.h"
#include "mesh/field.h"
#include "mesh/geometry.h"

enum { BOX_MAX_LAYERS = 1000, BOX_MAX_REGIONS = 1000, BOX_DEFAULT_ASPECT = 10, BOX_ANY_LAYER = -1 };

/* One rank refines a graded box of up to this many cells: see graded.c. */
enum { BOX_MOST_IN_TURN = 30000000 };

/* How small cells must be. A *size* is the longest edge over the root of 2. Each of the two may be 0, for no demand. */
typedef struct fineness {
  double size;
  double frequency; /* To be resolved at the local wave speed. */
} fineness;

/* The places where a layer's material may change with depth. */
typedef struct box_levels {
  int64_t count;
  const double *down; /* In m, never falling: from the ground, or else from the height `datum`. */
  bool below_ground;
  double datum;
  bool is_table; /* It changes with nothing else. */
} box_levels;

typedef struct box_layer {
  int32_t group;
  bool is_fluid; /* The ground is the top of the first layer that is not. */
  double top;
  const field *surface; /* If not NULL, its one value is the height of the top. */
  fineness cells;
  double min_thickness; /* If above 0, the next top may rise through this one: see strata.h. */
  box_levels levels;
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
  bool is_optional; /* It may lie outside the box. */
} box_region;

/* A rectangle of inner faces. Its strike is in degrees clockwise from y, and it dips to the right of that. */
typedef struct box_fault {
  double center[3], strike, dip;
  double length, width; /* Along the strike and down the dip. A box with a length of 0 has no fault. */
  double size, grading; /* As a region's. A size of 0 leaves it to the mesher. */
  boundary kind;
} box_fault;

typedef struct box_material {
  double slowest, fastest; /* The speeds of its waves. */
  double density;
  bool is_fluid;
} box_material;

typedef struct layered_box {
  double x[2], y[2], bottom;
  int layer_count, region_count;
  const box_layer *layers; /* From the top down. */
  const box_region *regions;
  box_fault fault;
  boundary sides[BOX_SIDES];
  bool padded[BOX_SIDES]; /* Only absorbing sides may be, and the top only if it is flat. */
  double max_aspect;      /* How many times wider than high the cells of a thin layer may be, or 0 for the default. */

  /* For a frequency, for levels and for padding. A point is in the box, at a depth below the ground. */
  box_material (*material)(const void *medium, int32_t group, const double position[3], double depth);
  const void *medium;
  int order;
  double duration; /* Of the run, which bounds the paths of waves; 0 if it is not known. */
  double band;     /* The highest frequency of the sources, or 0. */
  bounds sources;  /* Around those in the box. */

  /* If `memory` is above 0, cells that cannot fit in it are refused early. It changes no mesh. `cell_bytes` is the
   * least that one takes at a point, which is given as for `material`. */
  double memory;
  double (*cell_bytes)(const void *medium, int32_t group, const double position[3], double depth);

  /* If above 0, the mesh is that of format version 1: its cells stay Kuhn's, a size is the edge of the cube that six of
   * them would fill, a wavelength is this many sizes, and nothing else refines them. */
  double kuhn_sizes_per_wavelength;

  const comm *ranks;   /* That share the cells, or NULL. */
  double most_in_turn; /* If above 0, it takes the place of BOX_MOST_IN_TURN. */
} layered_box;

static inline double surface_height(const field *surface, double x, double y) {
  double height = 0;
  surface->evaluate(surface->context, NO_CELL, (const double[]){x, y, 0}, &height);
  return height;
}

/* The ends along x or y. */
static inline const double *box_span(const layered_box *b, int along) { return along == 0 ? b->x : b->y; }

static inline bool box_has_fault(const layered_box *b) { return b->fault.length > 0; }

static inline double box_max_aspect(const layered_box *b) {
  return b->max_aspect > 0 ? b->max_aspect : BOX_DEFAULT_ASPECT;
}

static inline bool box_has_bcc_cells(const layered_box *b) { return b->kuhn_sizes_per_wavelength == 0; }

static inline bool box_is_padded(const layered_box *b) {
  bool padded = false;
  for (int side = 0; side < BOX_SIDES; side++) padded |= b->padded[side];
  return padded;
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
