/* Which column of a table of receivers holds what. */
#pragma once

#include "points/stations.h"
#include "text/table.h"

typedef enum column {
  COLUMN_X,
  COLUMN_Y,
  COLUMN_Z,
  COLUMN_LONGITUDE,
  COLUMN_LATITUDE,
  COLUMN_DEPTH,
  COLUMN_NAME,
  COLUMN_NETWORK,
  COLUMNS
} column;

enum { NO_COLUMN = -1 };

/* Of z and the depth, at most one has a place. The position is in x and y if they have one. */
typedef struct station_columns {
  int width, place[COLUMNS];
} station_columns;

/* How many of a row's fields are headings that are known. */
int columns_count_headings(const table_row *row);

/* The caller adds the file and the line to the message. */
status columns_of_header(const table_row *row, const station_options *options, station_columns *out, error *err);

/* For a file without a header. */
station_columns columns_of_format(station_format format);
