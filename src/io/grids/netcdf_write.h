/* Writes layers on an even grid of x and y as netCDF, by the CF conventions. The format is the classic one with 64-bit
 * offsets, whose bytes depend only on what is written. */
#pragma once

#include "grids/projection.h"

#include <stdint.h>

typedef struct grid_layer {
  char name[48];
  const char *unit;
} grid_layer;

typedef struct even_grid {
  const char *title;
  const projection *map; /* Or NULL. */
  double north_west[2];  /* The model's x and y at the outer corner of the first pixel. */
  double spacing;
  int columns, rows;

  int layer_count;
  const grid_layer *layers;
  /* Fills one layer's pixels, in rows from the north-west on. NaN is no value. */
  status (*fill)(void *context, int layer, float *pixels, error *err);
  void *context;
} even_grid;

/* The file appears whole or not at all. */
status netcdf_write_grid(const char *path, const even_grid *g, error *err);
