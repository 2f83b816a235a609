/* The sources of one cell, as the files that implement sources.h see them. */
#pragma once

#include "solver/lists/release.h"
#include "solver/lists/sources.h"
#include "solver/time_cursor.h"

/* A cell's filter runs once for each part of each member's moment. If the cell is crowded it runs on the sums instead:
 * for each row, once for the mean normal stress and once for each stress of the deviator. */
enum { FILTERS_PER_ROW = 1 + VX };

/* Fewer are not worth starting threads for, or skipping ticks for. */
enum { MANY_SOURCES = 1000 };

/* It has all that most steps read, so that they go through memory in order. */
typedef struct member {
  double start, end; /* Of its time function. */
  time_cursor cursor;
  double whole[UNKNOWNS]; /* Its amounts, were it released at once with no Q. */
  double *delta;          /* NULL unless its cell is crowded. */
  const point_source *source;
  int64_t entry; /* Its own, or the first of its crowded cell. */
} member;

typedef struct source_cell {
  local_index cell;
  bool crowded;
  member *members;
  int64_t count;
  double start, end; /* The first and the last of its members'. */
  release_filter filter;

  /* Both lie in the `state` of all sources. */
  double *released;      /* By each member, so far. */
  double *filter_states; /* Each of release_state_size. */
} source_cell;
