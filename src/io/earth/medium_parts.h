/* What the readers of tables and grids share. Private to the module. */
#pragma once

#include "earth/medium.h"

/* A column of a table, or a variable of a grid. */
typedef struct file_column {
  const char *name, *unit;
  label label;
} file_column;

/* Sets *out to the column with this meaning, or to -1. A plain name goes before a longer one, such as vs_error. */
status medium_find_column(const medium *m, const file_column *columns, int count, meaning wanted, int *out, error *err);

/* What turns a column's numbers into SI: by the key `units`, or else by its own unit, or else `fallback`. */
status medium_unit(const medium *m, const file_column *column, double fallback, double *out, error *err);

/* For each of a medium's components: its column, and what turns that into SI. */
typedef struct chosen_columns {
  int count, column[QUANTITIES];
  double factor[QUANTITIES];
} chosen_columns;

/* Makes components of the columns that the recipe wants. `in_km` says that the format has km/s and g/cm^3. */
status medium_choose_columns(medium *m, const file_column *columns, int count, bool in_km, const medium_site *site,
                             chosen_columns *out, error *err);

/* From a file's number to what the medium keeps. */
double medium_stored_value(const medium *m, const chosen_columns *p, int component, double value);

/* Sets where the third axis starts, from the key `datum` and from whether the file counts from the ground. */
void medium_set_datum(medium *m, bool below_ground);

/* The furthest down on the third axis that the site reaches. */
double medium_deepest(const medium *m, const medium_site *site);

material medium_at_node(const medium *m, int64_t node_index);

/* The steps of medium_read. */
status medium_read_table(medium *m, const medium_site *site, warnings *notes, error *err);
status medium_read_grid(medium *m, const medium_site *site, error *err);
status medium_check(medium *m, const medium_site *site, warnings *notes, error *err);
