/* What the tags of a GeoTIFF say of its place on the map and of its values. */
#pragma once

#include "grids/heights.h"

#include <tiffio.h>

typedef struct geotiff_tags {
  raster pixels; /* Its nodes are their middles. */
  grid_system system;
  bool has_no_data, has_vertical_unit;
  double no_data;       /* As stored. */
  double scale, offset; /* height = scale * stored + offset */
  char unit[40];        /* Of that height, or empty. */
  double vertical_unit; /* If there is none: the metres in that of the vertical system. Negative for depths. */
} geotiff_tags;

status geotiff_read_tags(const char *path, TIFF *tiff, geotiff_tags *out, error *err);
