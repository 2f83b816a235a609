/* A CSV file that gains a row now and then during a run, and is cut back for a restart. Rank 0 writes it. All is
 * collective. */
#pragma once

#include "comm/comm.h"

typedef struct time_series {
  const comm *ranks; /* NULL for a file that this rank has to itself. */
  const char *directory, *name;
  const char *const *columns; /* Their names, up to a NULL. The first is the time's. */
  int64_t rows;               /* So far. A checkpoint must carry it. */
} time_series;

/* Not collective. About the disk that it takes with so many rows. */
double time_series_bytes(const time_series *s, double rows);

/* For a restart, whose next row comes after that time. Refuses a file with fewer rows or other columns, and one whose
 * earlier rows would be lost since `rows` is 0. Changes nothing. */
status time_series_check(const time_series *s, double time, error *err);

/* Makes the file, or cuts it back to `rows` if there are any. */
status time_series_start(const time_series *s, error *err);

status time_series_add(time_series *s, int64_t count, const double *rows, error *err);
