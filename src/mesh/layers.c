#include "mesh/layers.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

/* A length that is a multiple of the size but for rounding gets no extra brick. */
static double bricks_in(double length, double size) { return fmax(1, ceil(length / size * (1 - 1e-9))); }

static double floor_of(const layered_box *b, int layer) {
  return layer + 1 < b->layer_count ? b->layers[layer + 1].top : b->bottom;
}

static double bricks_in_layer(const layered_box *b, int layer) {
  return bricks_in(b->layers[layer].top - floor_of(b, layer), b->layers[layer].size);
}

static bool rises(double low, double high) { return low < high && isfinite(high - low); }

static status check_box(const layered_box *b, error *err) {
  for (int axis = 0; axis < 2; axis++) {
    const double *range = axis == 0 ? b->x : b->y;
    if (!rises(range[0], range[1]))
      return fail(err, BAD_INPUT, "the box's %c runs from %.10g to %.10g; give two finite numbers, the lower first",
                  "xy"[axis], range[0], range[1]);
  }
  if (b->layer_count < 1) return fail(err, BAD_INPUT, "the box has no layers; give at least one");
  for (int i = 0; i < b->layer_count; i++) {
    if (!rises(0, b->layers[i].size))
      return fail(err, BAD_INPUT, "layer %d has size %g; give a length above 0", i + 1, b->layers[i].size);
    if (!rises(floor_of(b, i), b->layers[i].top))
      return fail(err, BAD_INPUT,
                  "the top of layer %d, %.10g, is not above %s, %.10g; list layers from the top down, with z up", i + 1,
                  b->layers[i].top, i + 1 < b->layer_count ? "that of the next" : "the bottom", floor_of(b, i));
  }
  return OK;
}

static void stack_layers(const layered_box *b, double *planes, int32_t *groups) {
  for (int layer = b->layer_count - 1; layer >= 0; layer--) {
    const int bricks = (int)bricks_in_layer(b, layer);
    box_even_planes(floor_of(b, layer), b->layers[layer].top, bricks, planes);
    planes += bricks;
    for (int i = 0; i < bricks; i++) *groups++ = b->layers[layer].group;
  }
}

status mesh_layered_box(const layered_box *b, mesh *out, error *err) {
  *out = (mesh){0};
  status st = check_box(b, err);
  if (st != OK) return st;
  double width = INFINITY, nz = 0;
  for (int i = 0; i < b->layer_count; i++) {
    width = fmin(width, b->layers[i].size);
    nz += bricks_in_layer(b, i);
  }
  const double nx = bricks_in(b->x[1] - b->x[0], width), ny = bricks_in(b->y[1] - b->y[0], width);
  st = box_check_size(nx, ny, nz, err);
  if (st != OK) return st;

  double *planes = alloc_array((int64_t)(nx + ny + nz) + 3, sizeof *planes);
  int32_t *groups = alloc_array((int64_t)nz, sizeof *groups);
  st = planes && groups ? OK : fail_memory(err);
  if (st == OK) {
    double *x = planes, *y = x + (int)nx + 1, *z = y + (int)ny + 1;
    box_even_planes(b->x[0], b->x[1], (int)nx, x);
    box_even_planes(b->y[0], b->y[1], (int)ny, y);
    stack_layers(b, z, groups);
    box_grid grid = {.bricks = {(int)nx, (int)ny, (int)nz}, .planes = {x, y, z}, .groups = groups};
    for (int side = 0; side < BOX_SIDES; side++) grid.sides[side] = b->sides[side];
    st = mesh_box(&grid, out, err);
  }
  free(planes);
  free(groups);
  return st;
}
