/* Converts between the model's x and y and a grid's own, which may be in km, in degrees or in another projection. */
#pragma once

#include "grids/labels.h"
#include "grids/projection.h"
#include "grids/rectangle.h"
#include "yaml/tree.h"

/* Units are given as the metres in one of them, or as one of these. A strange one is stated, and not understood. */
enum { UNIT_DEGREES = 0, UNIT_UNKNOWN = -1, UNIT_MIXED = -2, UNIT_STRANGE = -3 };

/* The unit of a coordinate that is named after `m`, and has this text for a unit. */
double frame_unit_of(meaning m, const char *unit);

/* The unit of a grid whose x and y each declare one, or UNIT_UNKNOWN. */
double frame_common_unit(double of_x, double of_y);

/* What a file says of its x and y. */
typedef struct grid_system {
  double unit;
  char crs[PROJECTION_MAX_TEXT]; /* As PROJ takes it, or empty. */
  char flaw[200];                /* If it has a system that cannot be used: why, to follow the file's name. */
  int landmark_count;            /* Nodes that the file places in both ways. */
  struct landmark {
    double xy[2], degrees[2];
  } landmarks[2];
} grid_system;

/* What the user says of a grid. It prevails over the file. */
typedef struct grid_overrides {
  double unit;          /* Of x and y, or UNIT_UNKNOWN. */
  const node *crs;      /* Their system, or NULL. */
  const node *variable; /* The name of the heights in a netCDF file, or NULL. */
  bool has_height_unit; /* The caller applies it. */
} grid_overrides;

/* What a model needs of a grid's file. */
typedef struct grid_request {
  const char *path;
  grid_overrides given;
  const projection *map; /* The model's, or NULL. */
  rectangle box;
  double deepest;   /* On the third axis. */
  bool as_version1; /* See version1.h. */
} grid_request;

typedef struct frame {
  const projection *map; /* The model's, or NULL. */
  projection *own;       /* The grid's, if it has another. */
  double origin[2];      /* The model's (0, 0), in m, if the grid has the same projection without that shift. */
  double unit;           /* Of the grid's x and y. */
  bool is_guessed;       /* That unit. */
  double meridian;       /* Longitudes are taken within 180 degrees of it. */
  rectangle extent;      /* Of all the file's nodes. */
} frame;

/* For a grid whose nodes span `extent`. Borrows the request's map. Release `out` after a failure too. */
status frame_create(const grid_request *r, const grid_system *declared, const rectangle *extent, frame *out,
                    error *err);

/* Where the projection fails, these two give NaN. */
void frame_to_grid(const frame *f, const double xy[2], double out[2]);
void frame_to_model(const frame *f, const double place[2], double out[2]);

/* What a box spans in the grid's coordinates. */
rectangle frame_span(const frame *f, const rectangle *box);

/* For messages: "x 0 to 10 and y 5 to 20", or the like in longitude and latitude. */
typedef struct frame_words {
  char text[160];
} frame_words;

frame_words frame_describe(const frame *f, const rectangle *r);

void frame_free(frame *f); /* Accepts a zeroed frame. */
