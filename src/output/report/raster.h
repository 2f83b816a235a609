/* Pixels over a rectangle of x and y, in rows from the north-west on. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct raster {
  double x[2], y[2];
  int columns, rows;
} raster;

/* `longest` pixels along the longer side. */
raster raster_over(const double x[2], const double y[2], int longest);

static inline int64_t raster_size(const raster *r) { return (int64_t)r->columns * r->rows; }

/* Calls `visit` for each pixel whose centre lies in a triangle, with the triangle's z there. If there is none it does
 * so for the pixel at the triangle's centre, so that even the smallest leaves its mark. */
void raster_cover(const raster *r, const double *const corners[3],
                  void (*visit)(void *context, int64_t pixel, double z), void *context);

/* The values for which the levels 1 and 255 stand. Level 0 is NAN. */
typedef struct raster_scale {
  double low, high;
  bool logarithmic;
} raster_scale;

/* From 0 at `low` to 1 at `high`, and no further. */
static inline double raster_share(double value, raster_scale s) {
  const double share = s.logarithmic ? log(value / s.low) / log(s.high / s.low) : (value - s.low) / (s.high - s.low);
  if (share > 1) return 1;
  return share > 0 ? share : 0;
}

static inline uint8_t raster_level(double value, raster_scale s) {
  return isnan(value) ? 0 : (uint8_t)(1.5 + 254 * raster_share(value, s));
}

/* Writes a pair of bytes, a length and a level, for each run of pixels. `out` has room for two bytes a pixel. Returns
 * the number of bytes. */
size_t raster_pack(const raster *r, const float *pixels, raster_scale scale, uint8_t *out);
