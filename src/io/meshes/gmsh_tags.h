/* A table from the things of a Gmsh file, each a dimension and a number, to their tags. A thing may have several. */
#pragma once

#include "meshes/gmsh_scanner.h"

typedef struct gmsh_tag {
  int32_t dimension, thing, tag;
} gmsh_tag;

/* Starts zeroed. `items` is released with free(). */
typedef struct gmsh_tags {
  gmsh_tag *items;
  int64_t count, capacity;
} gmsh_tags;

void gmsh_tags_add(gmsh_scanner *s, gmsh_tags *table, gmsh_tag item);
void gmsh_tags_sort(gmsh_tags *table);

/* In a sorted table: the first tag of a thing, or NULL, and how many it has. */
const gmsh_tag *gmsh_tags_find(const gmsh_tags *table, int32_t dimension, int32_t thing, int64_t *count);

/* The first of them, or `absent`. */
int32_t gmsh_tags_first(const gmsh_tags *table, int32_t dimension, int32_t thing, int32_t absent);
