#include "points/fault_table.h"

#include "text/lines.h"
#include "text/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SEPARATORS[] = " \t,;|\"", MARKS[] = " \t,;|\"%#";

static const double SHORTEST_SLIP = 1e-6; /* In s. */

/* Headings are matched by their letters alone, in any case. */
static const struct {
  const char *name, *letters[2];
  double least, most;
} columns[COLUMN_OTHER] = {{"the latitude", {"lat", "latitude"}, -90, 90},
                           {"the longitude", {"lon", "longitude"}, -360, 360},
                           {"the depth in km", {"z", "depth"}, -100, 6400},
                           {"the slip", {"slip", "slip"}, -1e6, 1e6},
                           {"the strike", {"strike", "strk"}, -720, 720},
                           {"the dip", {"dip", "dip"}, -180, 180},
                           {"the rake", {"rake", "rake"}, -999, 999},
                           {"the rupture time", {"trup", "trup"}, -1e6, 1e6},
                           {"the rise time", {"rise", "tris"}, -99, 1e6},
                           {"the fall time", {"tfal", "tfall"}, 0, 1e6},
                           {"the moment", {"sfmoment", "mo"}, -1e37, 1e37},
                           {"a time window's slip", {"tw", "sliptw"}, -1e6, 1e6},
                           {"a time window's rake", {"rktw", "raketw"}, -999, 999}};

typedef struct word {
  char text[64];
} word;

/* The table of one segment. */
typedef struct segment {
  int64_t number, line, rows;
  double wanted_rows;
  int width;
  fault_column columns[FAULT_MAX_COLUMNS];
} segment;

/* Moves past the next word. False at the end of the line. */
static bool next_word(const char **at, word *out) {
  *at += strspn(*at, SEPARATORS);
  const size_t length = strcspn(*at, SEPARATORS);
  const size_t kept = length < sizeof out->text ? length : sizeof out->text - 1;
  memcpy(out->text, *at, kept);
  out->text[kept] = '\0';
  *at += length;
  return length > 0;
}

static fault_column column_of(word heading) {
  size_t length = 0;
  for (const char *c = heading.text; *c != '\0' && *c != '(' && *c != '['; c++)
    if (isalpha((unsigned char)*c)) heading.text[length++] = (char)tolower((unsigned char)*c);
  heading.text[length] = '\0';
  int c = 0;
  while (c < COLUMN_OTHER && strcmp(heading.text, columns[c].letters[0]) != 0 &&
         strcmp(heading.text, columns[c].letters[1]) != 0)
    c++;
  return (fault_column)c;
}

/* A heading names the place and the slip, and holds no number. `out` may be NULL. */
static bool read_heading(const char *line, segment *out) {
  bool found[COLUMN_OTHER + 1] = {false};
  double number = 0;
  word w;
  int width = 0;
  for (line += strspn(line, MARKS); width < FAULT_MAX_COLUMNS && next_word(&line, &w);) {
    if (text_number(w.text, &number)) return false;
    if (w.text[0] == '(' || w.text[0] == '[') continue; /* A unit. */
    const fault_column column = column_of(w);
    found[column] = true;
    if (out != NULL) out->columns[width] = column;
    width++;
  }
  if (out != NULL) out->width = width;
  return found[COLUMN_LATITUDE] && found[COLUMN_LONGITUDE] && found[COLUMN_DEPTH] && found[COLUMN_SLIP];
}

static status finish_segment(const fault_table *t, const segment *s) {
  if (s->wanted_rows == 0 || s->wanted_rows == (double)s->rows) return OK;
  return fail_at(t->err, BAD_INPUT, t->fault->path, s->line,
                 "%" PRId64 " rows follow this heading, but the lines above it promise %g subfaults; is it cut short?",
                 s->rows, s->wanted_rows);
}

static status start_segment(fault_table *t, const char *heading, segment *s) {
  const status st = finish_segment(t, s);
  read_heading(heading, s);
  s->number++;
  s->line = t->line;
  s->rows = 0;
  s->wanted_rows = t->next_rows;
  t->next_rows = 0;
  t->is_open = true;
  return st;
}

static void store(fault_row *row, fault_column column, double value) {
  if (column < COLUMN_WINDOW_SLIP) row->values[column] = value;
  if (column == COLUMN_WINDOW_SLIP) row->windows[row->window_count++] = (time_window){value, NAN};
}

static status read_row(fault_table *t, const char *line, segment *s) {
  fault_row row;
  row.window_count = 0;
  for (int c = 0; c < COLUMN_WINDOW_SLIP; c++) row.values[c] = NAN;
  double rakes[FAULT_MAX_COLUMNS];
  int width = 0, rake_count = 0;
  word w;
  for (; next_word(&line, &w) && strchr("%#", w.text[0]) == NULL; width++) {
    const fault_column c = width < s->width ? s->columns[width] : COLUMN_OTHER;
    if (c == COLUMN_OTHER) continue;
    double value = 0;
    if (!text_number(w.text, &value) || value < columns[c].least || value > columns[c].most) {
      return refuse_row(t, "found '%s' for %s; give a number like 1.5, from %g to %g", w.text, columns[c].name,
                        columns[c].least, columns[c].most);
    }
    store(&row, c, value);
    if (c == COLUMN_WINDOW_RAKE) rakes[rake_count++] = value;
  }
  if (width != s->width) {
    return refuse_row(t, "found %d columns, but the heading on line %" PRId64 " has %d; write decimals with a point",
                      width, s->line, s->width);
  }
  for (int i = 0; i < rake_count && i < row.window_count; i++) row.windows[i].rake = rakes[i];
  s->rows++;
  return t->read_row(t, &row);
}

typedef struct table_reading {
  fault_table *table;
  segment *segment;
} table_reading;

static status read_line(void *context, char *line, error *err) {
  (void)err; /* The table has it. */
  const table_reading *reading = context;
  fault_table *t = reading->table;
  segment *s = reading->segment;
  line += strspn(line, SEPARATORS);
  if (*line == '\0') return OK;
  if (read_heading(line, NULL)) return start_segment(t, line, s);
  if (t->is_open && *line != '%' && *line != '#') return read_row(t, line, s);
  t->read_note(t, line);
  return OK;
}

status fault_table_read(fault_table *t) {
  const char *path = t->fault->path;
  segment s = {0};
  const line_reader lines = {.path = path, .number = &t->line, .read = read_line, .context = &(table_reading){t, &s}};
  TRY(lines_read_file(&lines, FAULT_TABLE_MAX_MIB, t->err));
  TRY(finish_segment(t, &s));
  if (s.number == 0)
    return fail_at(t->err, BAD_INPUT, path, 0, "has no heading that names the columns LAT, LON, Z or depth, and SLIP");
  if (t->segments == 0 || t->segments == (double)s.number) return OK;
  return fail_at(t->err, BAD_INPUT, path, 0,
                 "has %" PRId64 " tables of subfaults, but promises %g segments; give one whole rupture in a file",
                 s.number, t->segments);
}

bool fault_note_has(const char *line, const char *key, double *out) {
  for (const char *at = strcasestr(line, key); at != NULL; at = strcasestr(at + 1, key)) {
    if (at > line && isalnum((unsigned char)at[-1])) continue;
    const char *sign = at + strlen(key) + strspn(at + strlen(key), SEPARATORS);
    if (*sign != '=') continue;
    const char *start = sign + 1 + strspn(sign + 1, SEPARATORS);
    char *end = NULL;
    const double value = strtod(start, &end);
    if (end == start || !isfinite(value)) continue;
    *out = value;
    return true;
  }
  return false;
}

int fault_note_numbers(const char *line, double *out, int most) {
  line += strspn(line, MARKS);
  word w;
  int count = 0;
  while (count < most && next_word(&line, &w) && text_number(w.text, &out[count])) count++;
  return count;
}

subfault fault_row_subfault(const fault_table *t, const fault_row *row) {
  const double *v = row->values;
  return (subfault){.longitude = v[COLUMN_LONGITUDE],
                    .latitude = v[COLUMN_LATITUDE],
                    .depth = 1000 * v[COLUMN_DEPTH],
                    .strike = v[COLUMN_STRIKE],
                    .dip = v[COLUMN_DIP],
                    .rake = v[COLUMN_RAKE],
                    .start = v[COLUMN_START],
                    .line = t->line};
}

void subfault_set_moment(subfault *p, double moment) {
  p->mu = USUAL_RIGIDITY;
  p->area = 1;
  p->slips[SLIP_ALONG].slip = moment / USUAL_RIGIDITY;
}

status fault_fill_durations(finite_fault *fault, double rise_time, error *err) {
  subfault *end = fault->points + fault->count;
  double shortest = INFINITY;
  for (subfault *p = fault->points; p < end; p++) {
    if (p->rise < SHORTEST_SLIP) p->rise = 0;
    if (p->fall < SHORTEST_SLIP) p->fall = 0;
    if (p->rise + p->fall > 0) shortest = fmin(shortest, p->rise + p->fall);
  }
  const double duration = rise_time > 0 ? rise_time : shortest;
  if (isinf(duration) && fault->count > 0) {
    return fail_at(err, BAD_INPUT, fault->path, fault->points->line,
                   "the file does not say for how long its subfaults slip; give the source a 'rise_time' in s");
  }
  for (subfault *p = fault->points; p < end; p++)
    if (p->rise + p->fall == 0) p->rise = p->fall = duration / 2;
  return OK;
}
