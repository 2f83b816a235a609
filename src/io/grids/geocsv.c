#include "grids/geocsv.h"

#include "grids/labels.h"
#include "text/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_COMMENTS = 2000 };

/* What follows "# NAME_ATTRIBUTE:" in a line, or NULL. */
static const char *value_in(const char *line, const char *name, const char *attribute) {
  char key[160] = "";
  text_append(key, sizeof key, "%.100s_%s:", name, attribute);
  line += strspn(line, "\"# \t");
  return strncasecmp(line, key, strlen(key)) == 0 ? line + strlen(key) + strspn(line + strlen(key), " \t") : NULL;
}

static void drop_value(number_rows *rows, int column, const char *text) {
  table_row words;
  double none = NAN;
  table_split_at_blanks(text, &words);
  if (words.filled == 0 || rows_number(words.items[0], &none) != TABLE_NUMBER) return;
  for (int64_t i = 0; i < rows->count; i++) {
    if (*rows_at(rows, i, column) == none) *rows_at(rows, i, column) = NAN;
  }
}

static void apply_line(const char *line, number_rows *rows, int column, geocsv_column *out) {
  const char *name = rows->header.items[column];
  const char *unit = value_in(line, name, "units");
  const char *about = value_in(line, name, "long_name");
  const char *positive = value_in(line, name, "positive");
  const char *missing = value_in(line, name, "missing_value");
  const char *fill = value_in(line, name, "_FillValue");
  if (unit != NULL && out->unit[0] == '\0') text_append(out->unit, sizeof out->unit, "%s", unit);
  if (about != NULL) out->from_sea = label_speaks_of_sea_level(about);
  if (positive != NULL) out->runs_up = strncasecmp(positive, "up", 2) == 0;
  if (positive != NULL) out->runs_down = !out->runs_up;
  if (missing != NULL || fill != NULL) drop_value(rows, column, missing != NULL ? missing : fill);
}

void geocsv_apply(const char *lines, number_rows *rows, geocsv_column *out) {
  const char *line = lines;
  for (int64_t number = 1; number < rows->header_line && number <= MOST_COMMENTS; number++, line += strlen(line) + 1) {
    for (int c = 0; c < rows->columns; c++) apply_line(line, rows, c, &out[c]);
  }
}
