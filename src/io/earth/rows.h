/* A text file of rows of numbers, under any titles and a header. Lines that are one word between the rows, as in a
 * .nd file, are passed over. */
#pragma once

#include "base/error.h"
#include "text/table.h"

typedef struct number_rows {
  int columns;
  int64_t count;
  double *values; /* Row by row. NaN where the file says so, or has no number. */
  int64_t *lines;
  int counters;        /* How many numbers a line before the rows has, if it starts with their count. */
  int64_t header_line; /* 0 without a header: a line above the rows with a field for each column, two of them known. */
  table_row header;
  table_row units; /* The line under the header, if it is one of units. Otherwise `filled` is 0. */
  struct column_flaw {
    int64_t line; /* Of the column's first field that is no number, or 0. */
    bool ambiguous;
    char field[40];
  } flaws[TABLE_MAX_FIELDS];
} number_rows;

/* There is at least one row after success. Release `out` after a failure too, and do not copy it. */
status rows_read(const char *path, int max_mib, number_rows *out, error *err);

/* Refuses a column that has anything but numbers. Call it for each that is used: others may hold remarks. */
status rows_check_column(const number_rows *rows, const char *path, int column, error *err);

/* The unit of a column, from the header or from under it. Empty if there is none. */
const char *rows_unit(const number_rows *rows, int column);

void rows_free(number_rows *rows);

/* As table_number, but NaN and Inf in any case are NaN. */
table_number_kind rows_number(const char *field, double *out);
