#include "observers/map_grid.h"

#include "base/alloc.h"
#include "report/raster.h"
#include "report/triangles.h"
#include "text/path.h"

#include <stdlib.h>

static const double MOST_PIXELS = 5e7;

/* 1, 2 or 5 times a power of ten, and no more than the length. */
static double round_down(double length) {
  const double power = pow(10, floor(log10(length)));
  if (length >= 5 * power) return 5 * power;
  return length >= 2 * power ? 2 * power : power;
}

static bounds bounds_of_ground(const submesh *g) {
  bounds box = bounds_empty();
  for (int64_t n = 0; n < g->selection.count * g->subdivision.point_count; n++) {
    double position[3];
    submesh_position(g, n / g->subdivision.point_count, (int)(n % g->subdivision.point_count), position);
    bounds_add(&box, position);
  }
  comm_reduce_reals(g->problem->ranks, COMM_MIN, box.low, 2);
  comm_reduce_reals(g->problem->ranks, COMM_MAX, box.high, 2);
  return box;
}

status map_grid_plan(const node *keys, const model *m, const submesh *faces, even_grid *out, error *err) {
  static const double rounding = 1e-6; /* In pixels. */
  const node *given = node_find(keys, "spacing");
  const bounds box = bounds_of_ground(faces);
  const double area = (box.high[0] - box.low[0]) * (box.high[1] - box.low[1]);
  const double fitting = round_down(sqrt(area / fmin((double)submesh_parts(faces), MOST_PIXELS / 8)));
  const double spacing = given->choice == CHOICE_AUTO ? fitting : given->number;
  double low[2], counts[2];
  for (int d = 0; d < 2; d++) {
    low[d] = floor(box.low[d] / spacing + rounding) * spacing;
    counts[d] = fmax(2, ceil((box.high[d] - low[d]) / spacing - rounding));
  }
  if (!(counts[0] * counts[1] <= MOST_PIXELS)) {
    return refuse(err, given, "gives %.3g pixels, over the limit of %.0f; make it %.3g m or more, or remove the key",
                  counts[0] * counts[1], MOST_PIXELS, 1.05 * sqrt(area / MOST_PIXELS));
  }
  *out = (even_grid){.title = "seissolc: maps of ground motion",
                     .map = m->projection,
                     .north_west = {low[0], low[1] + counts[1] * spacing},
                     .spacing = spacing,
                     .columns = (int)counts[0],
                     .rows = (int)counts[1]};
  return OK;
}

double map_grid_bytes(const even_grid *g) {
  enum { HEADER_BYTES = 16384 };
  return HEADER_BYTES + (double)g->columns * g->rows * g->layer_count * sizeof(float);
}

/* The triangle that a pixel shows, counted from 1, with its height there and the distance of its centre. */
typedef struct choice {
  int64_t triangle;
  float z, distance;
} choice;

typedef struct gridder {
  const even_grid *grid;
  triangles triangles;
  choice *choices;
  float *values; /* Of one layer's triangles. */
  int64_t current;
  double centre[2];
} gridder;

/* Triangles smaller than a pixel compete for it. The floor of a cave does not. */
static void offer(void *context, int64_t pixel, double z) {
  gridder *own = context;
  const even_grid *g = own->grid;
  const int64_t row = pixel / g->columns;
  const double x = g->north_west[0] + ((double)(pixel % g->columns) + 0.5) * g->spacing;
  const double y = g->north_west[1] - ((double)row + 0.5) * g->spacing;
  const choice offered = {own->current + 1, (float)z, (float)hypot(x - own->centre[0], y - own->centre[1])};
  choice *held = &own->choices[pixel];
  const double rise = (z - held->z) / (2 * g->spacing);
  if (held->triangle == 0 || rise > 1 || (rise > -1 && offered.distance < held->distance)) *held = offered;
}

static status choose_triangles(gridder *own, error *err) {
  const even_grid *g = own->grid;
  const double *corner = g->north_west;
  const raster pixels = {{corner[0], corner[0] + g->columns * g->spacing},
                         {corner[1] - g->rows * g->spacing, corner[1]},
                         g->columns,
                         g->rows};
  triangles *t = &own->triangles;
  for (own->current = 0; own->current < t->total; own->current++) {
    if (own->current % TRIANGLE_BLOCK == 0) TRY(triangles_read(t, own->current, err));
    const int64_t *ids = t->corners[own->current - t->first];
    const double *const c[] = {t->points[ids[0]], t->points[ids[1]], t->points[ids[2]]};
    for (int d = 0; d < 2; d++) own->centre[d] = (c[0][d] + c[1][d] + c[2][d]) / 3;
    raster_cover(&pixels, c, offer, own);
  }
  return OK;
}

static status fill_layer(void *context, int layer, float *pixels, error *err) {
  gridder *own = context;
  const even_grid *g = own->grid;
  h5_read(own->triangles.file, g->layers[layer].name, 0, NULL, NULL, own->values + 1);
  own->values[0] = NAN;
  for (int64_t i = 0; i < (int64_t)g->columns * g->rows; i++) pixels[i] = own->values[own->choices[i].triangle];
  return h5_check(own->triangles.file, err);
}

static status convert(gridder *own, const char *from, const char *to, error *err) {
  TRY(triangles_open(from, &own->triangles, err));
  own->choices = alloc_array((int64_t)own->grid->columns * own->grid->rows, sizeof *own->choices);
  own->values = alloc_array(own->triangles.total + 1, sizeof *own->values);
  if (own->choices == NULL || own->values == NULL) return fail_memory(err);
  TRY(choose_triangles(own, err));
  return netcdf_write_grid(to, own->grid, err);
}

status map_grid_write(even_grid g, const char *directory, const char *from, error *err) {
  gridder *own = calloc(1, sizeof *own);
  if (own == NULL) return fail_memory(err);
  g.fill = fill_layer;
  g.context = own;
  own->grid = &g;
  const status st = convert(own, path_in(directory, from).text, path_in(directory, MAP_GRID_FILE).text, err);
  h5_close(own->triangles.file);
  free(own->choices);
  free(own->values);
  free(own);
  return st == OK ? OK : FAILED;
}
