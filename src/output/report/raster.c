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

size_t raster_pack(const raster *r, const float *pixels, raster_scale scale, uint8_t *out) {
  size_t size = 0;
  for (int64_t i = 0; i < raster_size(r); i++) {
    const uint8_t level = i > 0 && pixels[i] == pixels[i - 1] ? out[size - 1] : raster_level(pixels[i], scale);
    if (i == 0 || level != out[size - 1] || out[size - 2] == UINT8_MAX) {
      out[size++] = 0;
      out[size++] = level;
    }
    out[size - 2]++;
  }
  return size;
}
