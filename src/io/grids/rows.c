#include "grids/rows.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "grids/version1.h"
#include "text/lines.h"
#include "text/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
  double promised[2]; /* By a count line. */
  int64_t count_line;
  int64_t comma_line, point_line; /* Where each kind of decimal mark was last seen. */
  number_rows *rows;
} reader;

table_number_kind rows_number(const char *item, double *out) {
  const table_number_kind kind = table_number(item, out);
  if (kind != TABLE_NOT_FINITE) return kind;
  const double infinity = *item == '-' ? -INFINITY : INFINITY;
  *out = strcasestr(item, "nan") != NULL ? NAN : infinity;
  return TABLE_NUMBER;
}

/* What rows_number makes of a row's items. */
typedef struct row_values {
  int numbers;
  table_number_kind kinds[TABLE_MAX_COLUMNS];
  double values[TABLE_MAX_COLUMNS];
} row_values;

static void read_values(const table_row *row, row_values *out) {
  out->numbers = 0;
  for (int i = 0; i < row->filled && i < TABLE_MAX_COLUMNS; i++) {
    out->kinds[i] = rows_number(row->items[i], &out->values[i]);
    out->numbers += out->kinds[i] != TABLE_TEXT;
  }
}

/* A row with one bad item must not pass for a title. */
static bool is_data(const table_row *row, int numbers) {
  return 2 * numbers > row->filled ||
         (row->filled == 2 && isdigit((unsigned char)row->items[0][0]) && isdigit((unsigned char)row->items[1][0]));
}

label rows_label(const number_rows *rows, const char *heading) {
  return rows->as_version1 ? version1_label(heading) : label_read(heading);
}

static int count_labels(const number_rows *rows, const table_row *row) {
  int known = 0;
  for (int i = 0; i < row->filled && i < TABLE_MAX_COLUMNS; i++)
    known += rows_label(rows, row->items[i]).named_after != MEANS_NOTHING ||
             (rows->own_name != NULL && rows_heading_is(row->items[i], rows->own_name));
  return known;
}

static bool starts_with_count(const number_rows *rows, const table_row *second) {
  return rows->count == 1 && rows->counters == 0 && rows->columns <= 2 && rows->columns < second->filled &&
         rows->values[0] >= 1 && rows->values[0] == floor(rows->values[0]);
}

/* Such as 1.250, which among decimal commas would be thousands. */
static bool has_point_before_three(const char *item) {
  const char *point = strchr(item, '.');
  return point != NULL && strlen(point + 1) == 3 && strspn(point + 1, "0123456789") == 3;
}

static double take_item(reader *r, const table_row *row, const row_values *found, int column) {
  struct column_flaw *flaw = &r->rows->flaws[column];
  const char *item = row->items[column];
  const table_number_kind kind = column < row->filled ? found->kinds[column] : TABLE_TEXT;
  if (kind == TABLE_NUMBER && strchr(item, ',') != NULL) r->comma_line = r->line;
  if (kind == TABLE_NUMBER && has_point_before_three(item)) r->point_line = r->line;
  if (kind == TABLE_NUMBER) return found->values[column];
  if (item[0] == '\0' && flaw->blank_line == 0) flaw->blank_line = r->line;
  if (item[0] == '\0' || flaw->line > 0) return NAN;
  flaw->line = r->line;
  flaw->ambiguous = kind == TABLE_AMBIGUOUS;
  text_append(flaw->item, sizeof flaw->item, "%s", item);
  return NAN;
}

status rows_check_values(const number_rows *rows, const char *path, int column, error *err) {
  const struct column_flaw *flaw = &rows->flaws[column];
  if (flaw->line == 0) return OK;
  return fail_at(err, BAD_INPUT, path, flaw->line,
                 flaw->ambiguous ? "the comma in '%s' may mark decimals or thousands; write it with a point"
                                 : "found '%s' where a number belongs",
                 flaw->item);
}

status rows_check_column(const number_rows *rows, const char *path, int column, error *err) {
  const int64_t blank = rows->flaws[column].blank_line;
  const status st = rows_check_values(rows, path, column, err);
  return st != OK || blank == 0 ? st
                                : fail_at(err, BAD_INPUT, path, blank, "column %d is empty; give a number", column + 1);
}

/* A first row may end with empty items, if the line above names them. */
static int count_columns(const reader *r, const number_rows *rows, const table_row *first) {
  if (first->count == first->filled || r->title_count == 0 || rows->as_version1) return first->filled;
  table_row above;
  table_split_header(r->titles[(r->title_count - 1) % KEPT_TITLES].text, r->separator, 2, &above);
  const bool names_them = above.filled > first->filled && above.filled <= min_int(first->count, TABLE_MAX_COLUMNS);
  return names_them && count_labels(rows, &above) >= 2 ? above.filled : first->filled;
}

static status add_row(reader *r, const table_row *row, const row_values *found, error *err) {
  number_rows *out = r->rows;
  if (starts_with_count(out, row)) {
    r->promised[0] = out->values[0];
    r->promised[1] = out->columns == 2 ? out->values[1] : 1;
    r->count_line = out->lines[0];
    out->counters = out->columns;
    out->count = 0;
  }
  if (out->count == 0) out->columns = count_columns(r, out, row);
  if (row->filled > TABLE_MAX_COLUMNS) {
    return fail_at(err, BAD_INPUT, r->path, r->line, "has over the limit of %d columns", TABLE_MAX_COLUMNS);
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
  for (int i = 0; i < out->columns; i++) values[out->count * out->columns + i] = take_item(r, row, found, i);
  lines[out->count++] = r->line;
  return OK;
}

static status read_line(void *context, char *line, error *err) {
  reader *r = context;
  number_rows *out = r->rows;
  if (table_starts_with_error(line)) {
    return fail_at(err, BAD_INPUT, r->path, r->line, "starts with a spreadsheet's error; give a number");
  }
  table_row row;
  if (out->as_version1) {
    version1_split(line, &row);
  } else {
    table_split_at(line, r->separator, &row);
  }
  if (row.filled == 0) return OK;
  row_values found;
  read_values(&row, &found);
  const bool data = !row.comment && is_data(&row, found.numbers);
  const bool before_rows = out->count == 0 || (out->count == 1 && out->columns == 1);
  if (!data && before_rows) {
    r->titles[r->title_count++ % KEPT_TITLES] = (struct title){line, r->line};
    return OK;
  }
  const bool names_a_layer = !data && row.filled <= 2 && strpbrk(line, "0123456789") == NULL;
  return row.comment || names_a_layer ? OK : add_row(r, &row, &found, err);
}

static bool suits(const char *name, const char *unit) {
  const meaning m = label_read(name).named_after;
  if (meaning_is_on_map(m) && unit_is_degrees(unit)) return true;
  return m != MEANS_NOTHING && meaning_dimension(m) != NULL && unit_factor(m, unit) > 0;
}

/* Returns whether the items keep their places, as they do between separators that are not blanks. */
static bool split_units(const char *line, char separator, int columns, table_row *row) {
  table_split_header(line, separator, 2, row);
  if (strpbrk(line, ",;|\t") != NULL && row->count >= columns) return true;
  char copy[TABLE_MAX_LINE + 1] = "";
  text_append(copy, sizeof copy, "%s", line);
  /* Each unit in brackets is an item, whatever blanks it has in it or before it. */
  for (char *at = strpbrk(copy, ")]"); at != NULL; at = strpbrk(at, ")]")) *at = '|';
  table_split_header(copy, TABLE_BLANKS, 1, row);
  return row->filled == columns;
}

/* Of fewer units than columns, each goes to the next column that it suits. */
static void read_units(const char *line, char separator, number_rows *rows) {
  const table_row *units = &rows->units, *header = &rows->header;
  const bool in_place = split_units(line, separator, rows->columns, &rows->units);
  bool any_suits = false;
  for (int i = 0, next = 0; i < units->filled && units->filled <= rows->columns; i++) {
    int c = in_place ? i : next;
    while (!in_place && c < rows->columns && !suits(header->items[c], units->items[i])) c++;
    if (c == rows->columns) continue;
    any_suits |= suits(header->items[c], units->items[i]);
    rows->unit_of[c] = units->items[i];
    next = c + 1;
  }
  if (any_suits) return;
  rows->units.filled = 0;
  memset(rows->unit_of, 0, sizeof rows->unit_of);
}

static void split_title(const reader *r, const number_rows *rows, const char *line, table_row *row) {
  if (rows->as_version1) {
    version1_split(line, row);
  } else {
    table_split_header(line, r->separator, 2, row);
  }
}

static void find_header(const reader *r, number_rows *out) {
  for (int64_t i = r->title_count - 1; i >= 0 && i >= r->title_count - KEPT_TITLES; i--) {
    split_title(r, out, r->titles[i % KEPT_TITLES].text, &out->header);
    if (out->header.filled != out->columns) table_split_at_blanks(r->titles[i % KEPT_TITLES].text, &out->header);
    if (out->header.filled != out->columns || count_labels(out, &out->header) < 2) continue;
    out->header_line = r->titles[i % KEPT_TITLES].line;
    if (i + 1 == r->title_count) return;
    const char *below = r->titles[(i + 1) % KEPT_TITLES].text;
    if (out->as_version1) {
      version1_read_units(below, out);
    } else {
      read_units(below, r->separator, out);
    }
    return;
  }
}

/* A first row that is half text must not be lost as a title. */
static status refuse_lost_row(const reader *r, const number_rows *rows, error *err) {
  if (r->title_count == 0) return OK;
  const struct title *last = &r->titles[(r->title_count - 1) % KEPT_TITLES];
  table_row row;
  double value = 0;
  split_title(r, rows, last->text, &row);
  const int numbers = table_count_numbers(&row);
  const bool under_header = rows->header_line > 0 && rows->header_line < last->line && rows->units.filled == 0;
  const bool like_a_row =
      row.filled == rows->columns && (numbers > 1 || rows_number(row.items[0], &value) != TABLE_TEXT);
  if (row.comment || !(like_a_row || (under_header && numbers > 0))) return OK;
  return fail_at(err, BAD_INPUT, r->path, last->line,
                 "this could be a title or a row with text in it; give it numbers, or start it with #");
}

/* The count is the line's first number, or for SW4's topography the product of both. */
static bool keeps_promise(const reader *r, const number_rows *rows) {
  const double count = (double)rows->count;
  return r->promised[0] == count || (rows->columns == 3 && r->promised[0] * r->promised[1] == count);
}

status rows_parse(const char *path, char *text, bool as_version1, const char *own_name, number_rows *out, error *err) {
  reader r = {.path = path, .separator = table_separator(text), .rows = out};
  *out = (number_rows){.as_version1 = as_version1, .own_name = own_name};
  const line_reader lines = {
      .path = path, .number = &r.line, .longest = TABLE_MAX_LINE, .read = read_line, .context = &r};
  TRY(lines_read(&lines, text, err));
  if (out->count == 0) return fail_at(err, BAD_INPUT, path, 0, "has no rows of numbers");
  if (out->counters > 0 && !keeps_promise(&r, out)) {
    return fail_at(err, BAD_INPUT, path, r.count_line,
                   "this line is shorter than the rest, and as a count it says %g rows, but %" PRId64 " follow",
                   r.promised[0] * (out->columns == 3 ? r.promised[1] : 1), out->count);
  }
  if (r.comma_line > 0 && r.point_line > 0) {
    return fail_at(err, BAD_INPUT, path, r.point_line,
                   "a point here may mark thousands, as line %" PRId64 " has a decimal comma; use decimal points only",
                   r.comma_line);
  }
  find_header(&r, out);
  return refuse_lost_row(&r, out, err);
}

status rows_read(const char *path, int max_mib, bool as_version1, number_rows *out, error *err) {
  char *text = NULL;
  *out = (number_rows){0};
  status st = text_load(path, max_mib, &text, err);
  if (st == OK) st = rows_parse(path, text, as_version1, NULL, out, err);
  free(text);
  return st;
}

const char *rows_unit(const number_rows *rows, int column) {
  if (rows->header_line == 0) return "";
  const char *unit = rows_label(rows, rows->header.items[column]).unit;
  return unit_is_given(unit) || rows->unit_of[column] == NULL ? unit : rows->unit_of[column];
}

void rows_free(number_rows *rows) {
  free(rows->values);
  free(rows->lines);
}

bool rows_heading_is(const char *heading, const char *name) {
  if (strncmp(heading, name, strlen(name)) != 0) return false;
  const char *rest = heading + strlen(name);
  return strchr("([", rest[strspn(rest, " ")]) != NULL;
}
