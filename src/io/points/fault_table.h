/* What FSP and .param files share: notes with "key = value" in them, and for each segment of the fault a heading and
 * a row for each subfault. */
#pragma once

#include "points/fault.h"

enum { FAULT_MAX_COLUMNS = 2048 };

typedef enum fault_column {
  COLUMN_LATITUDE,
  COLUMN_LONGITUDE,
  COLUMN_DEPTH,
  COLUMN_SLIP,
  COLUMN_STRIKE,
  COLUMN_DIP,
  COLUMN_RAKE,
  COLUMN_START,
  COLUMN_RISE,
  COLUMN_FALL,
  COLUMN_MOMENT,
  COLUMN_WINDOW_SLIP,
  COLUMN_WINDOW_RAKE,
  COLUMN_OTHER
} fault_column;

typedef struct time_window {
  double slip, rake;
} time_window;

/* In the file's units. What it lacks is NAN. */
typedef struct fault_row {
  double values[COLUMN_WINDOW_SLIP];
  int window_count;
  time_window windows[FAULT_MAX_COLUMNS];
} fault_row;

typedef struct fault_table {
  finite_fault *fault;
  error *err;

  /* They are called for each line that is neither a heading nor a row, and for each row. */
  void (*read_note)(struct fault_table *t, const char *line);
  status (*read_row)(struct fault_table *t, const fault_row *row);
  void *context;

  /* The notes set these. */
  double segments, next_rows; /* How many the file and the next segment should have, or 0. */
  bool is_open;               /* Lines of numbers are rows. A heading makes it true. */

  int64_t line;
} fault_table;

#define refuse_row(t, ...) fail_at((t)->err, BAD_INPUT, (t)->fault->path, (t)->line, __VA_ARGS__)

status fault_table_read(fault_table *t);

/* Sets *out if a note has "key = number", in any case. */
bool fault_note_has(const char *line, const char *key, double *out);

/* Gives the number of numbers that a note starts with, up to `most`. */
int fault_note_numbers(const char *line, double *out, int most);

/* A subfault with the row's place and angles. */
subfault fault_row_subfault(const fault_table *t, const fault_row *row);

/* Gives it this moment in N m, whatever the rock. */
void subfault_set_moment(subfault *p, double moment);

/* Subfaults whose slip takes no time get the user's `rise_time`, or if that is 0 the shortest one in the file. */
status fault_fill_durations(finite_fault *fault, double rise_time, error *err);
