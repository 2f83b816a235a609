#include "meshes/gmsh_tags.h"

#include "base/numbers.h"

#include <stdlib.h>

void gmsh_tags_add(gmsh_scanner *s, gmsh_tags *table, gmsh_tag item) {
  table->items = scan_grow(s, table->items, &table->capacity, table->count + 1, sizeof *table->items);
  if (s->st == OK) table->items[table->count++] = item;
}

static int compare_things(const void *left, const void *right) {
  const gmsh_tag *a = left, *b = right;
  return a->dimension != b->dimension ? compare_int64(a->dimension, b->dimension) : compare_int64(a->thing, b->thing);
}

void gmsh_tags_sort(gmsh_tags *table) {
  if (table->items) qsort(table->items, (size_t)table->count, sizeof *table->items, compare_things);
}

const gmsh_tag *gmsh_tags_find(const gmsh_tags *table, int32_t dimension, int32_t thing, int64_t *count) {
  const gmsh_tag key = {dimension, thing, 0}, *items = table->items;
  const gmsh_tag *first = items ? bsearch(&key, items, (size_t)table->count, sizeof key, compare_things) : NULL;
  *count = 0;
  if (!first) return NULL;
  while (first > items && compare_things(first - 1, &key) == 0) first--;
  while (first + *count < items + table->count && compare_things(first + *count, &key) == 0) ++*count;
  return first;
}

int32_t gmsh_tags_first(const gmsh_tags *table, int32_t dimension, int32_t thing, int32_t absent) {
  int64_t count;
  const gmsh_tag *first = gmsh_tags_find(table, dimension, thing, &count);
  return first ? first->tag : absent;
}
