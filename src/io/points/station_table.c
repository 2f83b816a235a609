/* Reads a file of receivers: titles, then perhaps a header, then a row for each. */
#include "points/stations.h"

#include "points/station_columns.h"
#include "text/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct table_reader {
  const char *path;
  const station_options *options;
  station_format format;    /* Known once there is a header or a row. */
  int64_t line, title_line; /* The last line that was passed over as a title, or 0. */
  bool headed, started;     /* Whether a header, and a row of data, have been seen. */
  station_columns columns;
  table_row row;
  stations *list;
  int64_t first;      /* The first of this file's in the list. */
  double sums[2];     /* Of its first two coordinates so far. */
  int64_t sum_line;   /* Of the last row, if that is the sum of those before it. */
  int64_t point_line; /* The first with a number like 1.234. */
  bool has_decimal_comma;
  warnings *notes;
  error *err;
} table_reader;

#define refuse_row(r, ...) fail_at((r)->err, BAD_INPUT, (r)->path, (r)->line, __VA_ARGS__)

static const char *const layouts[] = {[STATIONS_TABLE] = "name, x, y, z",
                                      [STATIONS_SPECFEM] = "name, network, latitude, longitude, elevation, burial",
                                      [STATIONS_SEISSOL] = "x, y, z"};

static int count_numbers(const table_row *row, int from) {
  int count = 0;
  double value = 0;
  for (int i = from; i < row->filled; i++) count += table_number(row->fields[i], &value) != TABLE_TEXT;
  return count;
}

static status read_header(table_reader *r) {
  r->headed = true;
  if (r->format == STATIONS_AUTO) r->format = STATIONS_TABLE;
  if (columns_of_header(&r->row, r->options, &r->columns, r->err) == OK) return OK;
  return refuse_row(r, "%s", r->err->message);
}

static station_format guess_format(const table_row *row) {
  if (row->filled == 3 && count_numbers(row, 0) == 3) return STATIONS_SEISSOL;
  return row->filled == 6 && count_numbers(row, 1) == 4 && count_numbers(row, 2) == 4 ? STATIONS_SPECFEM
                                                                                      : STATIONS_TABLE;
}

static bool fits(const table_reader *r) {
  return r->row.filled <= r->columns.width && r->row.count >= r->columns.width;
}

static const char *field_in(const table_reader *r, column c) {
  return r->columns.place[c] != NO_COLUMN ? r->row.fields[r->columns.place[c]] : "";
}

/* Fills in the numbers of the columns that count. Beside x and y, a longitude and a latitude are only a label. */
static status read_numbers(table_reader *r, double values[COLUMN_NAME]) {
  static const char *const names[COLUMN_NAME] = {"x", "y", "z", "longitude", "latitude", "the depth"};
  for (column c = 0; c < COLUMN_NAME; c++) {
    const char *field = field_in(r, c);
    const bool angle = c == COLUMN_LONGITUDE || c == COLUMN_LATITUDE;
    const table_number_kind kind = table_number(field, &values[c]);
    if (kind == TABLE_NUMBER && strchr(field, ',') != NULL) r->has_decimal_comma = true;
    if (kind == TABLE_NUMBER && r->point_line == 0 && table_may_have_thousands(field, '.')) r->point_line = r->line;
    if (kind == TABLE_NUMBER && fabs(values[c]) <= 1e9) continue;
    values[c] = NAN;
    if (r->columns.place[c] == NO_COLUMN || (angle && r->columns.place[COLUMN_X] != NO_COLUMN)) continue;
    if (kind == TABLE_AMBIGUOUS)
      return refuse_row(r, "the comma in '%s' may mark decimals or thousands; write it like 1234.5", field);
    return refuse_row(r, "found '%.60s' for %s; write %s%snumbers like 1234.5, up to 1e9", field, names[c],
                      r->headed ? "" : layouts[r->format], r->headed ? "" : ", with ");
  }
  return OK;
}

static bool is_one_of(const char *word, const char *const *list) {
  while (*list != NULL && strcasecmp(word, *list) != 0) list++;
  return *list != NULL;
}

/* Whether a text starts with such a label, and goes on with numbers or nothing. */
static bool says_total(const char *text) {
  static const char *const labels[] = {"total", "totals", "grand total", "subtotal", "average"};
  static const char gaps[] = " \t,;|:\"'";
  text += strspn(text, gaps);
  for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
    if (strncasecmp(text, labels[i], strlen(labels[i])) != 0) continue;
    const char *rest = text + strlen(labels[i]);
    if (*rest == '\0' || (strspn(rest, gaps) > 0 && !isalpha((unsigned char)rest[strspn(rest, gaps)]))) return true;
  }
  return false;
}

/* Whether a position is the sum of those before it, or with `mean` their mean. */
static bool sums_up(const table_reader *r, const double at[3], bool mean) {
  const double rows = (double)(r->list->count - r->first);
  bool equal = rows >= 2;
  for (int d = 0; d < 2; d++) equal &= fabs(r->sums[d] - at[d] * (mean ? rows : 1)) <= 1e-4 * fabs(r->sums[d]);
  return equal && r->sums[0] != 0 && r->sums[1] != 0;
}

static status skip_total(table_reader *r) {
  warn_with(r->notes, error_set, r->path, r->line,
            "taken for a spreadsheet's total, and left out; if it is a receiver, rename it");
  return OK;
}

static status add_station(table_reader *r, const double values[COLUMN_NAME]) {
  static const char *const labels[] = {"sum", "summe", "gesamt", "mean", "avg", "all", NULL};
  const bool planar = r->columns.place[COLUMN_X] != NO_COLUMN, has_z = r->columns.place[COLUMN_Z] != NO_COLUMN;
  const double depth = isnan(values[COLUMN_DEPTH]) ? 0 : values[COLUMN_DEPTH];
  const double z = r->options->z_down ? 0 - values[COLUMN_Z] : values[COLUMN_Z]; /* Never -0. */
  const double at[3] = {values[planar ? COLUMN_X : COLUMN_LONGITUDE], values[planar ? COLUMN_Y : COLUMN_LATITUDE],
                        has_z ? z : depth};
  const char *label = field_in(r, COLUMN_NAME);
  if (says_total(label) || (is_one_of(label, labels) && (sums_up(r, at, false) || sums_up(r, at, true))))
    return skip_total(r);
  r->sum_line = sums_up(r, at, false) && r->list->count - r->first > 2 ? r->line : 0;
  for (int d = 0; d < 2; d++) r->sums[d] += at[d];

  char name[2 * MAX_STATION_NAME] = "";
  text_append(name, sizeof name, "%s%s", r->options->prefix != NULL ? r->options->prefix : "", label);
  if (r->columns.place[COLUMN_NAME] == NO_COLUMN)
    text_append(name, sizeof name, "%05" PRId64, r->list->count - r->first + 1);
  const status st = stations_add(r->list, name, at, r->path, r->line, r->err);
  if (st != OK) return st;
  station *s = &r->list->items[r->list->count - 1];
  s->given.below_ground = !has_z;
  if (planar && !isnan(values[COLUMN_LONGITUDE] + values[COLUMN_LATITUDE])) {
    s->longitude = values[COLUMN_LONGITUDE];
    s->latitude = values[COLUMN_LATITUDE];
  }
  return station_join_network(s, field_in(r, COLUMN_NETWORK), r->format == STATIONS_SPECFEM, r->err);
}

static status read_station(table_reader *r, const char *line) {
  if (says_total(line)) return skip_total(r);
  if (r->format == STATIONS_AUTO) r->format = guess_format(&r->row);
  if (!r->started && !r->headed) r->columns = columns_of_format(r->format);
  const int found = r->row.filled;
  if (!fits(r) && strchr(line, '\t') != NULL) table_split_at_blanks(line, &r->row); /* Aligned with several tabs. */
  if (!fits(r) && r->headed) return refuse_row(r, "found %d columns, where the header has %d", found, r->columns.width);
  if (!fits(r))
    return refuse_row(r, "found %d columns; write %s, or name the columns in a header", found, layouts[r->format]);
  double values[COLUMN_NAME];
  const status st = read_numbers(r, values);
  r->started = true;
  return st == OK ? add_station(r, values) : st;
}

static status read_line(table_reader *r, const char *line) {
  if (strlen(line) > TABLE_MAX_LINE) return refuse_row(r, "the line is over the limit of %d bytes", TABLE_MAX_LINE);
  table_split(line, &r->row);
  const table_row *row = &r->row;
  if (row->filled > TABLE_MAX_FIELDS) {
    return row->comment ? OK : refuse_row(r, "over the limit of %d columns", TABLE_MAX_FIELDS);
  }
  if (row->filled == 0 || (row->comment && r->started)) return OK;
  if (r->started) return read_station(r, line);
  const int known = columns_count_headings(row), numbers = count_numbers(row, 0);
  const bool from_fdsn = strncasecmp(line, "#Network", strlen("#Network")) == 0 && strchr(line, '|') != NULL;
  if (row->comment) return !r->headed && known >= 3 && (known == row->filled || from_fdsn) ? read_header(r) : OK;
  if (known >= 3 && numbers == 0) return read_header(r);
  if (numbers >= 2 || r->headed) return read_station(r, line);
  r->title_line = r->line;
  return OK;
}

/* Settles what needs all the rows: whether they are in degrees, and whether their names need their networks. */
static status finish(table_reader *r) {
  const stations own = {.count = r->list->count - r->first, .items = r->list->items + r->first};
  const coordinate_kind asked = r->options->coordinates;
  bool degrees = asked == COORDINATES_DEGREES || (asked == COORDINATES_AUTO && r->columns.place[COLUMN_X] == NO_COLUMN);
  for (int64_t i = 0; i < own.count && asked == COORDINATES_AUTO && r->format == STATIONS_SPECFEM; i++)
    degrees &= !beyond_degrees(own.items[i].given.at[0], own.items[i].given.at[1]);
  status st = r->columns.place[COLUMN_NETWORK] != NO_COLUMN ? stations_check_distinct(&own, r->err) : OK;
  const bool qualify = st == BAD_INPUT;
  if (qualify) st = OK;
  for (int64_t i = 0; i < own.count && st == OK; i++) {
    own.items[i].given.in_degrees = degrees;
    if (qualify) st = station_join_network(&own.items[i], own.items[i].network, true, r->err);
  }
  return st;
}

static void warn_of_guesses(const table_reader *r) {
  if (r->title_line > 0 && !r->headed) {
    warn_with(r->notes, error_set, r->path, r->title_line, "taken for a title; the rows below are read as %s",
              layouts[r->format]);
  }
  if (r->point_line > 0 && r->has_decimal_comma) {
    warn_with(
        r->notes, error_set, r->path, r->point_line,
        "a point here is read as a decimal one, though the file has decimal commas; if it marks thousands, remove it");
  }
  if (r->sum_line > 0) {
    warn_with(r->notes, error_set, r->path, r->sum_line,
              "this last receiver is at the sum of the others' positions; if it is a spreadsheet's total, remove it");
  }
  if (r->columns.place[COLUMN_Z] == NO_COLUMN && r->columns.place[COLUMN_DEPTH] == NO_COLUMN &&
      !r->options->level_known)
    warn_with(r->notes, error_set, r->path, 0, "has no column z or depth, so its receivers are put on the ground");
}

status stations_read(stations *list, const char *path, const station_options *options, warnings *notes, error *err) {
  table_reader r = {.path = path,
                    .options = options,
                    .format = options->format,
                    .list = list,
                    .first = list->count,
                    .notes = notes,
                    .err = err};
  char *text = NULL;
  status st = text_load(path, STATIONS_MAX_MIB, &text, err);
  for (char *rest = text; st == OK && rest != NULL;) {
    r.line++;
    st = read_line(&r, strsep(&rest, "\n"));
  }
  free(text);
  if (st != OK) return st;
  if (!r.started) return fail_at(err, BAD_INPUT, path, 0, "has no receivers; write a row of name, x, y, z for each");
  warn_of_guesses(&r);
  return finish(&r);
}
