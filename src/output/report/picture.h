/* One quantity as the pixels of a raster, with its extremes and its mean. */
#pragma once

#include "mesh/geometry.h"
#include "report/data.h"
#include "report/raster.h"

#include <math.h>

typedef struct picture {
  float *pixels;                /* NAN where there is no value. Release them with free(). */
  double least, most, where[3]; /* Of the values that were noted. `where` is that of the most. */
  double sum, area;             /* For the mean. */
} picture;

/* Whether a raster can be laid over its x and y. */
static inline bool raster_fits(const bounds *box) {
  return box->low[0] < box->high[0] && box->low[1] < box->high[1] && isfinite(bounds_longest_side(box));
}

status picture_create(const raster *r, picture *out, error *err);

/* For the extremes and the mean. A value that is not finite does not count. */
void picture_note(picture *p, double value, const double at[3], double area);

/* Gives `part` the raster's size, and returns its object `layers`. */
cJSON *data_add_raster(page_data *d, cJSON *part, const raster *r);

/* Returns a new object with the scale's `low`, `high` and `log`. */
cJSON *data_add_scale(page_data *d, cJSON *parent, const char *key, raster_scale scale);

/* To those layers, unless no value was noted. */
void data_add_picture(page_data *d, cJSON *layers, const char *name, const raster *r, const picture *p,
                      raster_scale scale);
