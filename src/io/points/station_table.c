/* Reads a table of receivers: titles, then perhaps a header, then a row for each. */
#include "points/stations.h"

#include "text/table.h"
#include "text/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A FOREIGN column gives a place in terms that we cannot use, and must not be taken for x, y or z. */
typedef enum column { COLUMN_X, COLUMN_Y, COLUMN_Z, COLUMN_NAME, COLUMNS, FOREIGN } column;

static const struct {
  const char *word;
  column meaning;
} headings[] = {{"x", COLUMN_X},         {"east", COLUMN_X},     {"easting", COLUMN_X},    {"y", COLUMN_Y},
                {"north", COLUMN_Y},     {"northing", COLUMN_Y}, {"z", COLUMN_Z},          {"height", COLUMN_Z},
                {"elevation", COLUMN_Z}, {"name", COLUMN_NAME},  {"station", COLUMN_NAME}, {"receiver", COLUMN_NAME},
                {"id", COLUMN_NAME},     {"code", COLUMN_NAME},  {"lat", FOREIGN},         {"latitude", FOREIGN},
                {"lon", FOREIGN},        {"long", FOREIGN},      {"longitude", FOREIGN},   {"depth", FOREIGN},
                {"burial", FOREIGN}};
enum { HEADINGS = sizeof headings / sizeof *headings };

typedef struct table_reader {
  const char *path;
  int64_t line, title_line; /* The last line that was passed over as a title, or 0. */
  bool headed, started;     /* Whether a header, and a row of data, have been seen. */
  int width, place[COLUMNS];
  table_row row;
  error *err;
} table_reader;

#define refuse_row(r, ...) fail_at((r)->err, BAD_INPUT, (r)->path, (r)->line, __VA_ARGS__)

/* The index in `headings` of a field's first word, or HEADINGS. What follows the word goes to *rest. */
static int find_heading(const char *field, const char **rest) {
  size_t length = 0;
  while (isalpha((unsigned char)field[length])) length++;
  *rest = field + length;
  int i = 0;
  while (i < HEADINGS && (strlen(headings[i].word) != length || strncasecmp(headings[i].word, field, length) != 0)) i++;
  return i;
}

static bool in_metres(const char *unit) {
  unit += strspn(unit, " _/([");
  const size_t length = strcspn(unit, " )]");
  return length == 0 || (length == 1 && tolower((unsigned char)*unit) == 'm') || strncasecmp(unit, "met", 3) == 0;
}

static int count_headings(const table_row *row) {
  int count = 0;
  const char *rest = NULL;
  for (int i = 0; i < row->filled; i++) count += find_heading(row->fields[i], &rest) < HEADINGS;
  return count;
}

static int count_numbers(const table_row *row) {
  int count = 0;
  double value = 0;
  for (int i = 0; i < row->filled; i++) count += table_number(row->fields[i], &value) != TABLE_TEXT;
  return count;
}

/* Where two headings mean the same, the one earlier in `headings` wins: z over elevation, name over id. */
static status read_header(table_reader *r) {
  int best[COLUMNS] = {HEADINGS, HEADINGS, HEADINGS, HEADINGS};
  for (int i = 0; i < r->row.filled; i++) {
    const char *rest = NULL;
    const int h = find_heading(r->row.fields[i], &rest);
    if (h == HEADINGS || headings[h].meaning == FOREIGN) continue;
    const column c = headings[h].meaning;
    if (c != COLUMN_NAME && !in_metres(rest)) continue;
    if (h == best[c]) return refuse_row(r, "two columns are headed '%s'; keep one", headings[h].word);
    if (h < best[c]) best[c] = h, r->place[c] = i;
  }
  static const char *const wanted[COLUMNS] = {"x", "y", "z", "name"};
  for (int c = 0; c < COLUMNS; c++) {
    if (best[c] < HEADINGS) continue;
    return refuse_row(r, "the header has no column '%s'; give name, x, y, z, in metres east, north and up", wanted[c]);
  }
  r->width = r->row.filled;
  r->headed = true;
  return OK;
}

static bool fits(const table_reader *r) { return r->row.filled <= r->width && r->row.count >= r->width; }

static status read_station(table_reader *r, const char *line, stations *list) {
  const int found = r->row.filled;
  if (!fits(r) && strchr(line, '\t') != NULL) table_split_at_blanks(line, &r->row); /* Aligned with several tabs. */
  if (!fits(r) && r->headed) return refuse_row(r, "found %d columns, where the header has %d", found, r->width);
  if (!fits(r)) return refuse_row(r, "found %d columns; write name, x, y, z, or name the columns in a header", found);
  double position[3];
  for (int c = COLUMN_X; c <= COLUMN_Z; c++) {
    const char *field = r->row.fields[r->place[c]];
    const table_number_kind kind = table_number(field, &position[c]);
    if (kind == TABLE_AMBIGUOUS) {
      return refuse_row(r, "the comma in '%s' may mark decimals or thousands; write it like 1234.5", field);
    }
    if (kind == TABLE_TEXT) {
      return refuse_row(r, "found '%.60s' for %c; write name, x, y, z, with numbers like 1234.5", field, "xyz"[c]);
    }
  }
  r->started = true;
  return stations_add(list, r->row.fields[r->place[COLUMN_NAME]], position, r->path, r->line, r->err);
}

static status read_line(table_reader *r, const char *line, stations *list) {
  if (strlen(line) > TABLE_MAX_LINE) return refuse_row(r, "the line is over the limit of %d bytes", TABLE_MAX_LINE);
  table_split(line, &r->row);
  const table_row *row = &r->row;
  if (row->filled > TABLE_MAX_FIELDS) {
    return row->comment ? OK : refuse_row(r, "over the limit of %d columns", TABLE_MAX_FIELDS);
  }
  if (row->filled == 0 || (row->comment && r->started)) return OK;
  if (r->started) return read_station(r, line, list);
  const int known = count_headings(row), numbers = count_numbers(row);
  if (row->comment) return !r->headed && known >= 3 && known == row->filled ? read_header(r) : OK;
  if (known >= 3 && numbers == 0) return read_header(r);
  if (numbers >= 2 || r->headed) return read_station(r, line, list);
  r->title_line = r->line;
  return OK;
}

status stations_read(stations *list, const char *path, warnings *notes, error *err) {
  table_reader r = {.path = path, .width = COLUMNS, .place = {1, 2, 3, 0}, .err = err};
  char *text = NULL;
  status st = text_load(path, STATIONS_MAX_MIB, &text, err);
  for (char *rest = text; st == OK && rest != NULL;) {
    r.line++;
    st = read_line(&r, strsep(&rest, "\n"), list);
  }
  free(text);
  if (st != OK) return st;
  if (!r.started) return fail_at(err, BAD_INPUT, path, 0, "has no receivers; write a row of name, x, y, z for each");
  if (r.title_line > 0 && !r.headed) {
    warn_with(notes, error_set, path, r.title_line, "taken for a title; the rows below are read as name, x, y, z");
  }
  return OK;
}
