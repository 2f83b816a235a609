/* The config's keys that place the model and its grids on the map. */
#pragma once

#include "grids/frame.h"

/* From the key `projection`. If `keys` is NULL, so is *out. */
status projection_read(const node *keys, bool may_be_mirrored, projection **out, error *err);

/* From the keys beside a grid's `file`. `keys` may be NULL. */
grid_overrides grid_overrides_read(const node *keys);

/* Whether the key `outside` or `missing` is `nearest`. */
bool grid_takes_nearest(const node *keys, const char *key);
