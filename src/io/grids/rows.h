/* A text file of rows of numbers, under any titles and a header. Lines that are one word between the rows, as in a
 * .nd file, are passed over. */
#pragma once

#include "grids/grid.h"
#include "grids/labels.h"
#include "text/table.h"

typedef struct number_rows {
  bool as_version1; /* See version1.h. */
  const char *own_name;
  int columns;
  int64_t count;
  double *values; /* Row by row. NaN where the file says so, or has no number. */
  int64_t *lines;
  int counters;        /* How many numbers a line before the rows has, if it gives their count. */
  int64_t header_line; /* 0 without a header: a line above the rows with an item for each column, two of them known. */
  table_row header;
  table_row units; /* The line under the header, if it is one of units. Otherwise `filled` is 0. */
  const char *unit_of[TABLE_MAX_COLUMNS]; /* Each column's item in that, or NULL. */
  struct column_flaw {
    int64_t line;       /* Of the column's first item that is text, or 0. */
    int64_t blank_line; /* Of its first empty one, or 0. */
    bool ambiguous;
    char item[40];
  } flaws[TABLE_MAX_COLUMNS];
} number_rows;

/* There is at least one row after success. Release `out` after a failure too, and do not copy it. */
status rows_read(const char *path, int max_mib, bool as_version1, number_rows *out, error *err);

/* The same for the text of that file, which it cuts up. `own_name`, unless it is NULL, counts as a known heading. */
status rows_parse(const char *path, char *text, bool as_version1, const char *own_name, number_rows *out, error *err);

static inline double *rows_at(const number_rows *rows, int64_t row, int column) {
  return &rows->values[row * rows->columns + column];
}

/* Refuses a column that has anything but numbers. Call it for each that is used: others may hold remarks. */
status rows_check_column(const number_rows *rows, const char *path, int column, error *err);

/* The same for the values of a grid, where an empty item is no data, and for its coordinates. */
status rows_check_values(const number_rows *rows, const char *path, int column, error *err);
status rows_check_places(const number_rows *rows, const char *path, int column, error *err);

/* Rows that fill less of the grid of their distinct coordinates than this are not on it. */
#define ROWS_LEAST_FILL 0.25

/* The distinct values of a column of places, rising; of those that differ only by rounding, the least. Free them after
 * a failure too. */
status rows_distinct(const number_rows *rows, int column, grid_axis *out, error *err);

/* Continues a column of longitudes across the seam, if they lie on both sides of one. */
void rows_join_seam(number_rows *rows, int column);

/* What a heading of these rows means. */
label rows_label(const number_rows *rows, const char *heading);

/* Whether a heading is this name, with or without a unit in brackets. */
bool rows_heading_is(const char *heading, const char *name);

/* The unit of a column, from the header or from under it. Empty if there is none. */
const char *rows_unit(const number_rows *rows, int column);

void rows_free(number_rows *rows);

/* As table_number, but NaN and Inf, in any case, are numbers. */
table_number_kind rows_number(const char *item, double *out);
