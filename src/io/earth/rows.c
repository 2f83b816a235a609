#include "earth/rows.h"

#include "base/alloc.h"
#include "earth/labels.h"
#include "text/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { KEPT_TITLES = 32 };

typedef struct reader {
  const char *path;
  char separator;
  int64_t line, value_capacity, line_capacity;
  int64_t title_count; /* The last KEPT_TITLES are kept. */
  struct title {
    const char *text;
    int64_t line;
  } titles[KEPT_TITLES];
  double promised; /* By a count line. */
  int64_t count_line;
  int64_t comma_line, point_line; /* Where each kind of decimal mark was last seen. */
} reader;

table_number_kind rows_number(const char *field, double *out) {
  const char *word = field + (*field == '-' || *field == '+');
  if (strcasecmp(word, "nan") != 0 && strcasecmp(word, "inf") != 0) return table_number(field, out);
  *out = NAN;
  return TABLE_NUMBER;
}

static int count_numbers(const table_row *row) {
  int numbers = 0;
  double value = 0;
  for (int i = 0; i < row->filled && i < TABLE_MAX_FIELDS; i++)
    numbers += rows_number(row->fields[i], &value) != TABLE_TEXT;
  return numbers;
}

/* A row with one bad field must not pass for a title. */
static bool is_data(const table_row *row) {
  const int numbers = count_numbers(row);
  return 2 * numbers > row->filled ||
         (row->filled == 2 && isdigit((unsigned char)row->fields[0][0]) && isdigit((unsigned char)row->fields[1][0]));
}

static bool starts_with_count(const number_rows *rows, const table_row *second) {
  return rows->count == 1 && rows->counters == 0 && rows->columns <= 2 && rows->columns < second->filled &&
         rows->values[0] >= 1 && rows->values[0] == floor(rows->values[0]);
}

/* Such as 1.250, which among decimal commas would be thousands. */
static bool has_point_before_three(const char *field) {
  const char *point = strchr(field, '.');
  return point != NULL && strspn(point + 1, "0123456789") == 3 && point[4] == '\0';
}

static double read_field(reader *r, const char *field, struct column_flaw *flaw) {
  double value = 0;
  const table_number_kind kind = rows_number(field, &value);
  if (kind == TABLE_NUMBER && strchr(field, ',') != NULL) r->comma_line = r->line;
  if (kind == TABLE_NUMBER && has_point_before_three(field)) r->point_line = r->line;
  if (kind == TABLE_NUMBER) return value;
  if (flaw->line > 0) return NAN;
  *flaw = (struct column_flaw){.line = r->line, .ambiguous = kind == TABLE_AMBIGUOUS};
  text_append(flaw->field, sizeof flaw->field, "%s", field);
  return NAN;
}

status rows_check_column(const number_rows *rows, const char *path, int column, error *err) {
  const struct column_flaw *flaw = &rows->flaws[column];
  if (flaw->line == 0) return OK;
  return fail_at(err, BAD_INPUT, path, flaw->line,
                 flaw->ambiguous ? "the comma in '%s' may mark decimals or thousands; write it with a point"
                                 : "found '%s' where a number belongs",
                 flaw->field);
}

static status add_row(reader *r, const table_row *row, number_rows *out, error *err) {
  if (starts_with_count(out, row)) {
    r->promised = out->values[0];
    r->count_line = out->lines[0];
    out->counters = out->columns;
    out->count = 0;
  }
  if (out->count == 0) out->columns = row->filled;
  if (row->filled > TABLE_MAX_FIELDS) {
    return fail_at(err, BAD_INPUT, r->path, r->line, "has over the limit of %d columns", TABLE_MAX_FIELDS);
  }
  if (row->filled > out->columns || row->count < out->columns) {
    return fail_at(err, BAD_INPUT, r->path, r->line, "found %d columns, and line %" PRId64 " has %d; give each row all",
                   row->filled, out->lines[0], out->columns);
  }
  double *values = alloc_grow(out->values, &r->value_capacity, (out->count + 1) * out->columns, sizeof *values);
  if (values != NULL) out->values = values;
  int64_t *lines = alloc_grow(out->lines, &r->line_capacity, out->count + 1, sizeof *lines);
  if (lines != NULL) out->lines = lines;
  if (values == NULL || lines == NULL) return fail_memory(err);
  for (int i = 0; i < out->columns; i++)
    values[out->count * out->columns + i] = read_field(r, row->fields[i], &out->flaws[i]);
  lines[out->count++] = r->line;
  return OK;
}

static status read_line(reader *r, const char *line, number_rows *out, error *err) {
  if (strlen(line) > TABLE_MAX_LINE) {
    return fail_at(err, BAD_INPUT, r->path, r->line, "this line is over the limit of %d characters", TABLE_MAX_LINE);
  }
  if (table_starts_with_error(line)) {
    return fail_at(err, BAD_INPUT, r->path, r->line, "starts with a spreadsheet's error; give a number");
  }
  table_row row;
  table_split_at(line, r->separator, &row);
  if (row.filled == 0) return OK;
  const bool data = !row.comment && is_data(&row);
  const bool before_rows = out->count == 0 || (out->count == 1 && out->columns == 1);
  if (!data && before_rows) {
    r->titles[r->title_count++ % KEPT_TITLES] = (struct title){line, r->line};
    return OK;
  }
  const bool names_a_layer = !data && row.filled <= 2 && strpbrk(line, "0123456789") == NULL;
  return row.comment || names_a_layer ? OK : add_row(r, &row, out, err);
}

static int count_labels(const table_row *row) {
  int known = 0;
  for (int i = 0; i < row->filled && i < TABLE_MAX_FIELDS; i++)
    known += label_read(row->fields[i]).means != MEANS_NOTHING;
  return known;
}

static bool has_units(const number_rows *rows) {
  for (int i = 0; i < rows->columns && rows->units.filled <= rows->columns && i < rows->units.filled; i++) {
    const meaning m = label_read(rows->header.fields[i]).means;
    if (m != MEANS_NOTHING && meaning_dimension(m) != NULL && unit_factor(m, rows->units.fields[i]) > 0) return true;
  }
  return false;
}

static void find_header(const reader *r, number_rows *out) {
  for (int64_t i = r->title_count - 1; i >= 0 && i >= r->title_count - KEPT_TITLES; i--) {
    table_split_header(r->titles[i % KEPT_TITLES].text, r->separator, 2, &out->header);
    if (out->header.filled != out->columns) table_split_at_blanks(r->titles[i % KEPT_TITLES].text, &out->header);
    if (out->header.filled != out->columns || count_labels(&out->header) < 2) continue;
    out->header_line = r->titles[i % KEPT_TITLES].line;
    if (i + 1 < r->title_count) table_split_header(r->titles[(i + 1) % KEPT_TITLES].text, r->separator, 2, &out->units);
    if (!has_units(out)) out->units.filled = 0;
    return;
  }
}

/* A first row that is half text must not be lost as a title. */
static status refuse_lost_row(const reader *r, const number_rows *rows, error *err) {
  if (r->title_count == 0) return OK;
  const struct title *last = &r->titles[(r->title_count - 1) % KEPT_TITLES];
  table_row row;
  double value = 0;
  table_split_header(last->text, r->separator, 2, &row);
  const int numbers = count_numbers(&row);
  const bool under_header = rows->header_line > 0 && rows->header_line < last->line && rows->units.filled == 0;
  const bool like_a_row =
      row.filled == rows->columns && (numbers > 1 || rows_number(row.fields[0], &value) != TABLE_TEXT);
  if (row.comment || !(like_a_row || (under_header && numbers > 0))) return OK;
  return fail_at(err, BAD_INPUT, r->path, last->line,
                 "this could be a title or a row with text in it; give it numbers, or start it with #");
}

status rows_read(const char *path, int max_mib, number_rows *out, error *err) {
  reader r = {.path = path};
  char *text = NULL;
  *out = (number_rows){0};
  status st = text_load(path, max_mib, &text, err);
  if (st == OK) r.separator = table_separator(text);
  for (char *rest = text; st == OK && rest != NULL;) {
    r.line++;
    st = read_line(&r, strsep(&rest, "\n"), out, err);
  }
  if (st == OK && out->count == 0) st = fail_at(err, BAD_INPUT, path, 0, "has no rows of numbers");
  if (st == OK && out->counters > 0 && r.promised != (double)out->count) {
    st = fail_at(err, BAD_INPUT, path, r.count_line,
                 "this line is shorter than the rest, and as a count it says %g rows, but %" PRId64 " follow",
                 r.promised, out->count);
  }
  if (st == OK && r.comma_line > 0 && r.point_line > 0) {
    st = fail_at(err, BAD_INPUT, path, r.point_line,
                 "a point here may mark thousands, as line %" PRId64 " has a decimal comma; use decimal points only",
                 r.comma_line);
  }
  if (st == OK) find_header(&r, out);
  if (st == OK) st = refuse_lost_row(&r, out, err);
  free(text);
  return st;
}

const char *rows_unit(const number_rows *rows, int column) {
  if (rows->header_line == 0) return "";
  const char *unit = label_read(rows->header.fields[column]).unit;
  return unit_is_given(unit) || column >= rows->units.filled ? unit : rows->units.fields[column];
}

void rows_free(number_rows *rows) {
  free(rows->values);
  free(rows->lines);
}
