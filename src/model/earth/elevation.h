/* The height of a surface, from a grid in one of the formats of heights.h. */
#pragma once

#include "earth/field_data.h"

/* Reads what the box x by y needs of the file at `path`, and refuses a grid that leaves any of the box without a
 * height. The one value is in m, and does not depend on z. `settings` is a map of elevation_keys, or NULL. Borrows
 * `map`, the model's projection, which may be NULL. For `as_version1` see version1.h. `out` is zeroed after a failure.
 */
status elevation_read(const char *path, const node *settings, const projection *map, const double x[2],
                      const double y[2], bool as_version1, field_data *out, error *err);
