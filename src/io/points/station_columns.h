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
  COLUMN_HEIGHT, /* Above the ground. */
  COLUMN_ELEVATION,
  COLUMN_NAME, /* From here on they are text. */
  COLUMN_NETWORK,
  COLUMN_LOCATION,
  COLUMN_CHANNEL,
  COLUMN_START,
  COLUMN_END,
  COLUMN_MEDIUM,
  COLUMN_VS30,
  COLUMNS
} column;

enum { NO_COLUMN = -1 };

/* Of z, the depth and the height, at most one has a place. The position is in x and y if they have one. */
typedef struct station_columns {
  int width, place[COLUMNS];
} station_columns;

static inline bool columns_have(const station_columns *columns, column c) { return columns->place[c] != NO_COLUMN; }

static inline bool columns_have_level(const station_columns *columns) {
  return columns_have(columns, COLUMN_Z) || columns_have(columns, COLUMN_DEPTH) ||
         columns_have(columns, COLUMN_HEIGHT) || columns_have(columns, COLUMN_ELEVATION);
}

/* What a heading means, whatever its unit; or COLUMNS. */
column column_of_heading(const char *item);

/* Whether a unit is metres, or degrees for an angle, or is empty. */
bool column_takes_unit(column c, const char *unit);

/* The caller adds the file and the line to the message. */
status columns_of_header(const table_row *row, const station_options *options, station_columns *out, error *err);

/* For a file without a header. */
station_columns columns_of_format(station_format format);
