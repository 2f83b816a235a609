/* The columns of a CSV file with a row for each time. */
#include "report/data.h"

#include "folder/csv.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_ROWS = 2000 };

/* A run that blew up leaves rows that are not numbers. */
static bool is_finite_row(const csv_reader *table) {
  for (int c = 0; c < CSV_MAX_COLUMNS && table->names[c] != NULL; c++) {
    if (isnan(csv_number(table, table->names[c]))) return false;
  }
  return true;
}

static void add_rows(page_data *d, cJSON *series, csv_reader *table, const char *const *columns) {
  for (const char *const *name = columns; *name != NULL; name++) data_add(d, series, *name, cJSON_CreateArray());
  while (csv_next(table) && is_finite_row(table)) {
    if (!data_keeps(table->row, table->rows, MAX_ROWS)) continue;
    for (const char *const *name = columns; *name != NULL; name++)
      data_add_number(d, cJSON_GetObjectItemCaseSensitive(series, *name), NULL, csv_number(table, *name));
  }
}

status data_add_time_series(page_data *d, const char *key, const char *name, const char *const *columns, error *err) {
  char *path = data_find(d, name);
  if (path == NULL) return OK;
  csv_reader table;
  const status st = csv_open(path, &table, err);
  if (st == OK) add_rows(d, data_add(d, d->json.root, key, cJSON_CreateObject()), &table, columns);
  csv_close(&table);
  free(path);
  return st;
}
