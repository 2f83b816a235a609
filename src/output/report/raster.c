#include "report/raster.h"

#include "base/numbers.h"

#include <math.h>

raster raster_over(const double x[2], const double y[2], int longest) {
  const double pixel = fmax(x[1] - x[0], y[1] - y[0]) / longest;
  const double fewest = longest / 4.0;
  return (raster){{x[0], x[1]},
                  {y[0], y[1]},
                  (int)fmax(round((x[1] - x[0]) / pixel), fewest),
                  (int)fmax(round((y[1] - y[0]) / pixel), fewest)};
}

static int within(double index, int count) { return (int)clamp_real(index, 0, count - 1); }

void raster_cover(const raster *r, const double *const corners[3],
                  void (*visit)(void *context, int64_t pixel, double z), void *context) {
  double u[3], v[3], z[3]; /* The centres of pixels are at whole u and v. */
  for (int k = 0; k < 3; k++) {
    u[k] = (corners[k][0] - r->x[0]) / (r->x[1] - r->x[0]) * r->columns - 0.5;
    v[k] = (r->y[1] - corners[k][1]) / (r->y[1] - r->y[0]) * r->rows - 0.5;
    z[k] = corners[k][2];
  }
  const double area = (u[1] - u[0]) * (v[2] - v[0]) - (u[2] - u[0]) * (v[1] - v[0]);
  const double edge = -1e-9;
  const int left = within(ceil(fmin(u[0], fmin(u[1], u[2]))), r->columns);
  const int right = within(fmax(u[0], fmax(u[1], u[2])), r->columns);
  const int top = within(ceil(fmin(v[0], fmin(v[1], v[2]))), r->rows);
  const int bottom = within(fmax(v[0], fmax(v[1], v[2])), r->rows);
  bool seen = false;
  for (int j = top; j <= bottom; j++) {
    for (int i = left; i <= right; i++) {
      const double b = ((i - u[0]) * (v[2] - v[0]) - (u[2] - u[0]) * (j - v[0])) / area;
      const double c = ((u[1] - u[0]) * (j - v[0]) - (i - u[0]) * (v[1] - v[0])) / area;
      if (!(b >= edge && c >= edge && 1 - b - c >= edge)) continue;
      visit(context, (int64_t)j * r->columns + i, z[0] + b * (z[1] - z[0]) + c * (z[2] - z[0]));
      seen = true;
    }
  }
  if (seen) return;
  const int i = within(round((u[0] + u[1] + u[2]) / 3), r->columns);
  const int j = within(round((v[0] + v[1] + v[2]) / 3), r->rows);
  visit(context, (int64_t)j * r->columns + i, (z[0] + z[1] + z[2]) / 3);
}

static bool has_same_value(float a, float b) { return a == b || (isnan(a) && isnan(b)); }

/* Pixels of one value need their level only once. */
size_t raster_pack(const raster *r, const float *pixels, raster_scale scale, uint8_t *out) {
  const int64_t count = raster_size(r);
  size_t size = 0;
  for (int64_t first = 0, end = 0; first < count; first = end) {
    while (end < count && has_same_value(pixels[end], pixels[first])) end++;
    const uint8_t level = raster_level(pixels[first], scale);
    for (int64_t left = end - first; left > 0;) {
      if (size == 0 || level != out[size - 1] || out[size - 2] == UINT8_MAX) {
        out[size++] = 0;
        out[size++] = level;
      }
      const int64_t added = min_int64(left, UINT8_MAX - out[size - 2]);
      out[size - 2] = (uint8_t)(out[size - 2] + added);
      left -= added;
    }
  }
  return size;
}
