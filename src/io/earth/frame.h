/* Converts between the model's x and y and a grid's own, which may be in km, in degrees or in another projection. */
#pragma once

#include "earth/projection.h"
#include "earth/rectangle.h"

/* Units are given as the metres in one of them, or as one of these. */
enum { UNIT_DEGREES = 0, UNIT_UNKNOWN = -1, UNIT_MIXED = -2 };

/* The unit of a grid whose x and y each declare one, or UNIT_UNKNOWN. */
double frame_common_unit(double of_x, double of_y);

typedef struct frame {
  const projection *map; /* The model's, or NULL. */
  projection *own;       /* The grid's, if it has one. */
  double unit;           /* Of the grid's x and y. */
  double meridian;       /* Longitudes are taken within 180 degrees of it. */
} frame;

/* For the grid at `path`, whose nodes lie within `nodes`, in the `unit` that it declares, and a model within `box`.
 * The keys `coordinates` and `crs` of `settings` prevail. Borrows `map`. Release `out` after a failure too. */
status frame_create(const char *path, const node *settings, const projection *map, double unit, const rectangle *nodes,
                    const rectangle *box, frame *out, error *err);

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
