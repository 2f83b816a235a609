/* A table with a header that names the time and the columns, in any order. */
#include "inverse/observed.h"

#include "base/alloc.h"
#include "text/lines.h"
#include "text/table.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double MOST_VALUE = 1e100, MOST_TIME = 1e9;
static const double UNEVEN = 0.1; /* The share of a step by which rounding may have moved a time. */

typedef struct reader {
  const char *file;
  char separator;
  observed_list *list;
  int64_t capacity, rows, line;
  int width;                          /* 0 before the header. */
  double *targets[TABLE_MAX_COLUMNS]; /* Where the values of each go, or NULL. */
  double *times, time_unit;
  int64_t *lines;
} reader;

/* A unit may follow a name. */
static size_t name_length(const char *heading) { return strcspn(heading, " (["); }

/* Lines before the header are titles. */
static status try_header(const table_row *row, reader *r, error *err) {
  int time = -1, columns[TABLE_MAX_COLUMNS], known = 0, stresses = 0;
  for (int f = 0; f < row->filled && row->filled <= TABLE_MAX_COLUMNS; f++) {
    columns[f] = observed_column(row->items[f], name_length(row->items[f]));
    known += columns[f] >= 0;
    stresses += columns[f] >= 0 && quantity_of_column(columns[f]) == QUANTITY_STRESS;
    if (time < 0 && table_means_time(row->items[f])) time = f;
  }
  if (time < 0 || known == 0 || (row->comment && known + 1 < row->filled)) return OK;
  r->width = row->filled;
  r->targets[time] = r->times;
  const char *heading = row->items[time];
  r->time_unit = observed_time_unit(heading + strcspn(heading, " ([_"));
  if (isnan(r->time_unit)) return fail(err, BAD_INPUT, "the unit of '%.40s' is unknown; give s or ms", heading);
  for (int f = 0; f < r->width; f++) {
    if (columns[f] < 0) continue;
    for (int before = 0; before < f; before++) {
      if (columns[before] == columns[f]) return fail(err, BAD_INPUT, "two columns are '%.20s'", row->items[f]);
    }
    observed *o = observed_add(r->list, columns[f], r->file);
    if (o == NULL) return fail(err, BAD_INPUT, "its station has over %d traces", MOST_OBSERVED);
    o->unit = observed_unit(row->items[f] + name_length(row->items[f]), o->quantity);
    o->doubt = "what follows a column's name is no known unit of its quantity (ux is a displacement, vx a velocity and "
               "ax an acceleration)";
    o->is_simulated = stresses == quantity_table[QUANTITY_STRESS].count;
    r->targets[f] = o->samples.values = alloc_array(r->capacity, sizeof(double));
    if (r->targets[f] == NULL) return fail_memory(err);
  }
  return OK;
}

static status read_row(const table_row *row, reader *r, error *err) {
  if (row->filled != r->width)
    return fail(err, BAD_INPUT, "found %d values, and the header names %d", row->filled, r->width);
  for (int f = 0; f < r->width; f++) {
    if (r->targets[f] == NULL) continue;
    double *value = &r->targets[f][r->rows];
    const double most = r->targets[f] == r->times ? MOST_TIME : MOST_VALUE;
    if (table_number(row->items[f], value) == TABLE_NUMBER && fabs(*value) <= most) continue;
    return fail(err, BAD_INPUT, "found '%.60s'; write numbers like 1234.5, up to %g, and fill any gap", row->items[f],
                most);
  }
  r->lines[r->rows++] = r->line;
  return OK;
}

static status read_line(void *context, char *line, error *err) {
  reader *r = context;
  table_row row;
  if (r->width == 0) {
    table_split_header(line, r->separator, 2, &row);
    return try_header(&row, r, err);
  }
  table_split_at(line, r->separator, &row);
  return row.filled == 0 || row.comment ? OK : read_row(&row, r, err);
}

static status find_interval(const char *path, const reader *r, double *interval, error *err) {
  if (r->width == 0) return fail_at(err, BAD_INPUT, path, 0, "has no header like t,vx,vy,vz");
  if (r->rows < 2) return fail_at(err, BAD_INPUT, path, 0, "has fewer than two samples");
  const double *t = r->times;
  *interval = (t[r->rows - 1] - t[0]) / (double)(r->rows - 1);
  int64_t worst = 1;
  bool even = *interval > 1e-12;
  for (int64_t i = 1; i < r->rows; i++) {
    even &= fabs(t[i] - t[0] - (double)i * *interval) <= UNEVEN * *interval;
    if (fabs(t[i] - t[i - 1] - *interval) > fabs(t[worst] - t[worst - 1] - *interval)) worst = i;
  }
  if (even) return OK;
  return fail_at(err, BAD_INPUT, path, r->lines[worst],
                 "the time %.10g follows %.10g, and the mean step is %.6g s; times must rise in equal steps", t[worst],
                 t[worst - 1], *interval);
}

static status read_rows(const char *path, char *text, reader *r, error *err) {
  r->separator = table_separator(text);
  r->capacity = text_count_lines(text);
  r->times = alloc_array(r->capacity, sizeof *r->times);
  r->lines = alloc_array(r->capacity, sizeof *r->lines);
  if (r->times == NULL || r->lines == NULL) return fail_memory(err);
  const int first = r->list->count;
  const line_reader lines = {
      .path = path, .number = &r->line, .longest = TABLE_MAX_LINE, .adds_place = true, .read = read_line, .context = r};
  TRY(lines_read(&lines, text, err));
  double interval = 0;
  TRY(find_interval(path, r, &interval, err));
  for (int i = first; i < r->list->count; i++) {
    samples *s = &r->list->items[i].samples;
    *s = (samples){r->times[0] * r->time_unit, interval * r->time_unit, r->rows, s->values};
  }
  return OK;
}

status observed_read_csv(const char *path, const char *file, observed_list *list, error *err) {
  char *text = NULL;
  TRY(text_load(path, OBSERVED_MAX_MIB, &text, err));
  reader r = {.file = file, .list = list};
  const status st = read_rows(path, text, &r, err);
  free(text);
  free(r.times);
  free(r.lines);
  return st;
}
