/* What the readers of tables and grids share. Private to the module. */
#pragma once

#include "earth/medium.h"
#include "earth/plausible.h"
#include "grids/geocsv.h"
#include "grids/rows.h"
#include "grids/window.h"

/* A column of a table, or a variable of a grid. */
typedef struct file_column {
  const char *name, *unit;
  label label;
} file_column;

/* Sets *out to the column with this meaning, or to -1. A plain name goes before a longer one, such as vs_mean. */
status medium_find_column(const medium *m, const file_column *columns, int count, meaning wanted, int *out, error *err);

/* Adds to a refusal the remedy for a column that may have this meaning, if there is one. */
void medium_add_doubt(const medium *m, const file_column *columns, int count, meaning wanted, error *err);

/* What turns a column's numbers into SI: by the key `units`, or else by its own unit, or else `fallback`. */
status medium_unit(const medium *m, const file_column *column, double fallback, double *out, error *err);

/* For each of a medium's components: its column, and what turns that into SI. */
typedef struct chosen_columns {
  int count, column[MATERIAL_PROPERTIES];
  double factor[MATERIAL_PROPERTIES];
} chosen_columns;

/* Makes components of the columns that the relations want. `in_km` says that the format has km/s and g/cm^3. */
status medium_choose_columns(medium *m, const file_column *columns, int count, bool in_km, const medium_site *site,
                             chosen_columns *out, warnings *notes, error *err);

/* From a file's number to what the medium keeps. */
double medium_stored_value(const medium *m, const chosen_columns *p, int component, double value);

/* Sets where the third axis starts, from the key `datum` and from whether the file counts from the ground. */
void medium_set_datum(medium *m, bool below_ground);

/* The furthest down on the third axis that the site reaches. */
double medium_deepest(const medium *m, const medium_site *site);

material medium_at_node(const medium *m, int64_t node_index);

verdict medium_judge(const medium *m, const material *stuff, const medium_site *site, finding *out);

/* The name of the column or the variable that holds a medium's one value. */
const char *medium_value_name(const medium *m);

/* Asks whether levels that have no unit are km, if they look so. */
void medium_warn_of_km(const medium *m, const chosen_columns *p, const medium_site *site, warnings *notes);

/* Once the kind is known: refuses the keys that do not suit it. */
status medium_check_keys(const medium *m, error *err);

/* Rows in the config or in a file. */
typedef struct medium_rows {
  number_rows rows;
  file_column columns[TABLE_MAX_COLUMNS];
  geocsv_column stated[TABLE_MAX_COLUMNS];
  bool in_km, linear; /* By its format. */
  int place;          /* The column that places the rows on the third axis. */
  int across[2];      /* Of a grid: the columns of its x and y. */
  chosen_columns chosen;
} medium_rows;

/* Whether two rows have the same material. */
bool medium_rows_agree(const medium_rows *t, int64_t row, int64_t other);

/* The first and the last step of reading a grid. The second takes nodes that have the file's numbers. */
grid_request medium_request(const medium *m, const medium_site *site);
status medium_finish_grid(medium *m, const chosen_columns *p, const medium_site *site, warnings *notes, error *err);

/* The steps of medium_read. The first reads the rows, sets the kind, and goes on with one of the next two, for which
 * the places are in m down from the datum. */
status medium_read_rows(medium *m, const medium_site *site, warnings *notes, error *err);
status medium_make_table(medium *m, medium_rows *t, const medium_site *site, warnings *notes, error *err);
status medium_make_grid(medium *m, medium_rows *t, const medium_site *site, warnings *notes, error *err);
status medium_read_netcdf(medium *m, const medium_site *site, warnings *notes, error *err);
status medium_read_computed(medium *m, const medium_site *site, warnings *notes, error *err);
status medium_check(medium *m, const medium_site *site, warnings *notes, error *err);

/* Whether rows at one level lie at different places on the map. If so, it sets `across`, or refuses rows that are no
 * grid. */
status medium_find_grid(const medium *m, medium_rows *t, bool *found, error *err);
