/* Reads Fortran namelists, as SeisSol's parameter file has them. */
#pragma once

#include "config/tree.h"

enum { NAMELIST_MAX_MIB = 1, NAMELIST_MAX_NAMES = 2000 };

/* The root maps each group to a map of its parameters, with all names as they were written. A value is text: without
 * its quotes, with repeats such as 3*0 written out, and with one blank between items. Release `out` with tree_free,
 * after a failure too. */
status namelist_read(const char *path, tree *out, error *err);

/* In any case, or NULL. `map` may be NULL. */
node *namelist_find(const node *map, const char *name);

/* Whether the value is one of Fortran's spellings of true or false, or 1 or 0. */
bool namelist_logical(const char *text, bool *out);
