/* The height of a surface, from a grid in one of the formats of heights.h. One thread at a time may use an elevation.
 */
#pragma once

#include "grids/projection.h"
#include "yaml/tree.h"

typedef struct elevation elevation;

/* Reads what the box x by y needs of the file at `path`, and refuses a grid that leaves any of the box without a
 * height. `settings` is a map of elevation_keys, or NULL. Borrows `map`, the model's projection, which may be NULL. For
 * `as_version1` see version1.h. */
status elevation_open(const char *path, const node *settings, const projection *map, const double x[2],
                      const double y[2], bool as_version1, elevation **out, error *err);

/* In m, and bilinear between the grid's nodes. It is finite all over the box. */
double elevation_at(const elevation *e, double x, double y);

void elevation_close(elevation *e); /* Accepts NULL. */
