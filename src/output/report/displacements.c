#include "report/displacements.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/csv.h"
#include "folder/folder.h"
#include "text/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int displacements_choose(int64_t receivers, int64_t rows[MAX_DISPLACEMENTS]) {
  const int64_t shown = min_int64(receivers, MAX_SHOWN_RECEIVERS);
  int count = 0;
  for (int64_t row = 0, place = 0; row < receivers; row++) {
    if (!data_keeps(row, receivers, MAX_SHOWN_RECEIVERS)) continue;
    if (data_keeps(place++, shown, MAX_DISPLACEMENTS)) rows[count++] = row;
  }
  return count;
}

displacement_name displacement_name_of(int64_t row, int axis) {
  displacement_name name;
  snprintf(name.text, sizeof name.text, "%s_%" PRId64, column_names[DISPLACEMENT + axis], row + 1);
  return name;
}

static double **column_of(displacements *all, int n) { return &all->traces[n / 2].column[DISPLACEMENT + n % 2]; }

static bool has_columns(const csv_reader *table, const displacements *all) {
  for (int n = 0; n < 2 * all->count; n++) {
    const char *name = table->names[1 + n];
    if (name == NULL || strcmp(name, displacement_name_of(all->rows[n / 2], n % 2).text) != 0) return false;
  }
  return true;
}

static bool read_row(const csv_reader *table, displacements *all) {
  for (int n = 0; n < 2 * all->count; n++) {
    const char *text = table->fields[1 + n];
    char *end = NULL;
    const double value = text != NULL ? decimal_read(text, &end) : NAN;
    if (!(fabs(value) < BLOWN_UP) || end == text) return false;
    (*column_of(all, n))[table->row] = value;
  }
  return true;
}

static status read_table(csv_reader *table, int64_t receivers, displacements *all, error *err) {
  all->count = displacements_choose(receivers, all->rows);
  if (!has_columns(table, all)) all->count = 0;
  for (int n = 0; n < 2 * all->count; n++) {
    *column_of(all, n) = alloc_array(table->rows, sizeof(double));
    if (*column_of(all, n) == NULL) return fail_memory(err);
  }
  int64_t samples = 0;
  while (csv_next(table) && read_row(table, all)) samples++;
  for (int k = 0; k < all->count; k++) all->traces[k].samples = samples;
  return OK;
}

status displacements_read(page_data *d, int64_t receivers, displacements *out, error *err) {
  char *path = data_find(d, OUTPUT_DISPLACEMENTS);
  if (path == NULL) return OK;
  csv_reader table;
  status st = csv_open(path, &table, err);
  if (st == OK) st = read_table(&table, receivers, out, err);
  csv_close(&table);
  free(path);
  return st;
}

void displacements_free(displacements *all) {
  for (int k = 0; k < all->count; k++) trace_free(&all->traces[k]);
}
