/* The header of a 1-D model in the model96 format of Computer Programs in Seismology. Its lines count by their place:
 * MODEL, a title, the symmetry, the units KGS, the geometry, the dimensions, and how speeds vary within a layer. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

/* Says whether the text has such a header, and then blanks its title, which may look like a row of numbers. Refuses the
 * kinds of model that have more than one row for a layer. */
status model96_take_header(const char *path, char *text, bool *found, error *err);
