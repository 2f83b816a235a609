/* GeoCSV, in which IRIS's Earth Model Collaboration publishes models: rows of text, under comments that hold the
 * attributes of the netCDF form, such as `# vs_units: km.s-1`. */
#pragma once

#include "grids/rows.h"

typedef struct geocsv_column {
  char unit[80];
  bool from_sea;           /* By its long_name. */
  bool runs_up, runs_down; /* By its `positive`. */
} geocsv_column;

/* Takes the text that rows_parse has cut into lines, and its rows. Fills a zeroed item of `out` for each column, and
 * turns missing values into NaN. A file with no such comments changes nothing. */
void geocsv_apply(const char *lines, number_rows *rows, geocsv_column *out);
