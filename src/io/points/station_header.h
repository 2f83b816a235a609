/* Finds the header of a table of receivers among the titles and comments above its rows. */
#pragma once

#include "points/station_columns.h"

/* A line that may be the header. Starts zeroed. */
typedef struct station_header {
  int64_t line;       /* 0 if there is none. */
  bool is_sure;       /* Or else it may be prose, and counts only if it suits the first row. */
  bool starts_with_x; /* Of the horizontal coordinates. */
  table_row row;
} station_header;

/* Looks at a line above the rows, and keeps it if it is the best header so far. Returns whether it is like one. */
bool header_offer(station_header *header, const char *text, int64_t line, char separator);

/* Whether a header that is not sure has as many columns as the first row, and no words of a sentence. */
bool header_suits(const station_header *header, const table_row *first, char separator);
