/* Reads, a row at a time, a CSV file that a run has written: a header, commas, and quotes where needed. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

enum { SHEET_MAX_COLUMNS = 32 };

typedef struct sheet {
  const char *path;
  FILE *file;
  int64_t rows, row; /* How many there are, and which was read last. One that a kill has cut short does not count. */
  char *header, *line;
  size_t capacity;
  const char *names[SHEET_MAX_COLUMNS], *fields[SHEET_MAX_COLUMNS];
} sheet;

/* Borrows `path`. Call sheet_close after a failure too. */
status sheet_open(const char *path, sheet *out, error *err);

bool sheet_next(sheet *s);

const char *sheet_text(const sheet *s, const char *column); /* "" if the row has no such field. */
double sheet_number(const sheet *s, const char *column);    /* NAN if it has no such number. */

/* From the columns x, y and z. */
status sheet_position(const sheet *s, double position[3], error *err);

void sheet_close(sheet *s); /* Accepts a zeroed sheet. */
