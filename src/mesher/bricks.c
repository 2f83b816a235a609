#include "mesher/bricks.h"

#include "base/alloc.h"
#include "mesher/census.h"

#include <math.h>
#include <stdlib.h>

double bricks_in(double length, double size) { return fmax(1, ceil(length / size * (1 - 1e-9))); }

static double floor_of(const layered_box *b, int layer) {
  return layer + 1 < b->layer_count ? b->layers[layer + 1].top : b->bottom;
}

static double bricks_in_layer(const layered_box *b, int layer) {
  return bricks_in(b->layers[layer].top - floor_of(b, layer), b->layers[layer].cells.size);
}

bool bricks_can_fill(const layered_box *b) {
  for (const box_layer *layer = b->layers; layer < b->layers + b->layer_count; layer++)
    if (layer->surface || layer->cells.frequency > 0 || layer->min_thickness > 0 || layer->levels.count > 1)
      return false;
  return b->region_count == 0 && b->max_aspect == 0 && !box_is_padded(b) && !box_has_fault(b);
}

bool bricks_suit(const layered_box *b) {
  double smallest = INFINITY, largest = 0, thinnest = INFINITY;
  for (int i = 0; i < b->layer_count; i++) {
    const box_layer *layer = &b->layers[i];
    smallest = fmin(smallest, layer->cells.size);
    largest = fmax(largest, layer->cells.size);
    thinnest = fmin(thinnest, layer->top - floor_of(b, i));
  }
  return largest <= 2 * smallest || BOX_DEFAULT_ASPECT * thinnest < smallest;
}

static void stack_layers(const layered_box *b, double *planes, int32_t *groups) {
  for (int layer = b->layer_count - 1; layer >= 0; layer--) {
    const int bricks = (int)bricks_in_layer(b, layer);
    box_even_planes(floor_of(b, layer), b->layers[layer].top, bricks, planes);
    planes += bricks;
    for (int i = 0; i < bricks; i++) *groups++ = b->layers[layer].group;
  }
}

static void count_bricks(const layered_box *b, double counts[3]) {
  double width = INFINITY, nz = 0;
  for (int i = 0; i < b->layer_count; i++) {
    width = fmin(width, b->layers[i].cells.size);
    nz += bricks_in_layer(b, i);
  }
  counts[0] = bricks_in(b->x[1] - b->x[0], width);
  counts[1] = bricks_in(b->y[1] - b->y[0], width);
  counts[2] = nz;
}

double bricks_cell_count(const layered_box *b) {
  double counts[3];
  count_bricks(b, counts);
  return CELLS_PER_BRICK * counts[0] * counts[1] * counts[2];
}

bounds bricks_of_layer(const layered_box *b, int layer, double counts[3]) {
  count_bricks(b, counts);
  counts[2] = bricks_in_layer(b, layer);
  return (bounds){{b->x[0], b->y[0], floor_of(b, layer)}, {b->x[1], b->y[1], b->layers[layer].top}};
}

/* The least at the layer's corners. */
static double cell_bytes_in(const layered_box *b, int layer) {
  const double z[2] = {floor_of(b, layer), b->layers[layer].top};
  const double ground = b->layers[box_ground_layer(b)].top;
  double least = INFINITY;
  for (int corner = 0; corner < 8; corner++) {
    const double position[3] = {b->x[corner % 2], b->y[corner / 2 % 2], z[corner / 4]};
    least = fmin(least, b->cell_bytes(b->medium, b->layers[layer].group, position, ground - position[2]));
  }
  return least;
}

status bricks_check_memory(const layered_box *b, error *err) {
  double counts[3], bytes = 0;
  count_bricks(b, counts);
  for (int layer = 0; layer < b->layer_count && b->memory > 0; layer++)
    bytes += CELLS_PER_BRICK * counts[0] * counts[1] * bricks_in_layer(b, layer) * cell_bytes_in(b, layer);
  return census_check_count(b, bricks_cell_count(b), bytes, err);
}

status bricks_rows(const layered_box *b, mesh *out, error *err) {
  double counts[3];
  count_bricks(b, counts);
  const double nx = counts[0], ny = counts[1], nz = counts[2];
  TRY(box_check_size(b->ranks, nx, ny, nz, err));
  TRY(bricks_check_memory(b, err));

  double *planes = alloc_array((int64_t)(nx + ny + nz) + 3, sizeof *planes);
  int32_t *groups = alloc_array((int64_t)nz, sizeof *groups);
  status st = planes && groups ? OK : fail_memory(err);
  if (st == OK) {
    double *x = planes;
    double *y = x + (int)nx + 1;
    double *z = y + (int)ny + 1;
    box_even_planes(b->x[0], b->x[1], (int)nx, x);
    box_even_planes(b->y[0], b->y[1], (int)ny, y);
    stack_layers(b, z, groups);
    box_grid grid = {.bricks = {(int)nx, (int)ny, (int)nz}, .planes = {x, y, z}, .groups = groups};
    for (int side = 0; side < BOX_SIDES; side++) grid.sides[side] = b->sides[side];
    st = box_rows(b->ranks, &grid, out, err);
  }
  free(planes);
  free(groups);
  return st;
}
