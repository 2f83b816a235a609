/* Reads Fortran namelists, as SeisSol's parameter file has them. */
#pragma once

#include "yaml/tree.h"

enum { NAMELIST_MAX_MIB = 1, NAMELIST_MAX_NAMES = 2000 };

/* The root maps each group to a map of its parameters, with all names as they were written. A value is text: without
 * its quotes, with repeats such as 3*0 written out, and with one blank between items. Release `out` with tree_free,
 * after a failure too. */
status namelist_read(const char *path, tree *out, error *err);

/* In any case, or NULL. `map` may be NULL. */
node *namelist_find(const node *map, const char *name);

typedef struct namelist_item {
  char text[64]; /* Cut to fit. */
} namelist_item;

/* Takes the next item of a value, and moves *at past it. False at the end. */
bool namelist_next_item(const char **at, namelist_item *out);

/* Whether the value is one of Fortran's spellings of true or false, or 1 or 0. If not, *out stays. */
bool namelist_logical(const char *text, bool *out);
