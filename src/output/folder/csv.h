/* The CSV files that a run writes: a header, commas, and quotes where a name needs them. Tables that users write are
 * read by text/table.h instead. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

/* Writes a station's name as one field, which a spreadsheet takes as text. */
void csv_print_name(FILE *file, const char *name);

/* Writes a number as decimal_print does, and then a comma or the end of the line. */
void csv_print_number(FILE *file, double value, int digits, char separator);

enum { CSV_MAX_COLUMNS = 400 };

/* Reads a row at a time. A last row that a kill has cut short does not count. */
typedef struct csv_reader {
  const char *names[CSV_MAX_COLUMNS];  /* Of the columns. NULL after the last. */
  const char *fields[CSV_MAX_COLUMNS]; /* Of the row that was read last, likewise. */
  int64_t rows, row;                   /* How many there are, and which was read last, from 0. */

  const char *path;
  FILE *file;
  char *header, *line;
  size_t capacity;
  char buffer[1 << 16];
} csv_reader;

/* Borrows `path`. Call csv_close after a failure too. */
status csv_open(const char *path, csv_reader *out, error *err);

bool csv_next(csv_reader *r); /* False after the last row. */

const char *csv_text(const csv_reader *r, const char *column); /* "" if the row has no such field. */
const char *csv_name(const csv_reader *r, const char *column); /* The same, for one from csv_print_name. */
double csv_number(const csv_reader *r, const char *column);    /* NAN if it has no such number. */

/* From the columns x, y and z. */
status csv_position(const csv_reader *r, double position[3], error *err);

void csv_close(csv_reader *r);
