/* Numbers points of a lattice in the order in which they are first met. */
#pragma once

#include "base/error.h"
#include "base/index.h"

#include <stdbool.h>

/* Coordinates run from 0 to this. */
enum { LATTICE_BITS = 21, LATTICE_LIMIT = (1 << LATTICE_BITS) - 1 };

/* Starts zeroed. */
typedef struct point_table {
  local_index count;
  int bits; /* There are 2^bits slots. */
  struct point_slot *slots;
} point_table;

typedef struct point_note {
  int32_t point[3];
  local_index value;
} point_note;

/* The points in the order of their numbers, with those as values. Release it with free(). NULL if out of memory. */
point_note *point_table_list(const point_table *t);

bool point_table_has(const point_table *t, const int32_t point[3]);

/* A new point gets the number `count`, which then rises. */
status point_table_add(point_table *t, const int32_t point[3], local_index *number, error *err);

void point_table_free(point_table *t);
