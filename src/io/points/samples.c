#include "points/samples.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "text/lines.h"
#include "text/table.h"
#include "text/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const double LEAST_INTERVAL = 1e-12, MOST_TIME = 1e9, MOST_VALUE = 1e40;

static bool is_text(const table_row *row, int item) {
  double number = 0;
  return table_number(row->items[item], &number) == TABLE_TEXT;
}

/* A line above the samples may end in "dt = 0.01", with or without the sign and the unit. */
static void find_interval(const char *line, time_samples *s) {
  const char *at = strcasestr(line, "dt");
  if (at == NULL || (at > line && isalnum((unsigned char)at[-1]))) return;
  char *end = NULL;
  const double interval = strtod(at + 2 + strspn(at + 2, " \t=:,;"), &end);
  if (end[strspn(end, " \t,;s")] == '\0' && interval >= LEAST_INTERVAL && interval <= MOST_TIME) s->interval = interval;
}

/* Whether the first number could be a sample before the next two, rather than their interval. */
static bool leads_on(const double *v) {
  static const double slack = 4;
  return v[1] > 0 && v[2] > 0 && fabs(log(v[0] * v[2] / (v[1] * v[1]))) < log(slack);
}

/* With four digits at the most, as one chooses an interval. Single precision may have printed it. */
static bool is_round(double number) {
  const double digits = number / pow(10, floor(log10(number)) - 3);
  return fabs(digits - round(digits)) < 2e-7 * digits;
}

static bool take_first_as_interval(time_samples *s) {
  if (s->count < 3 || s->values[0] < LEAST_INTERVAL || s->values[0] > MOST_TIME || leads_on(s->values)) return false;
  const bool may_be_count = s->values[0] == (double)(s->count - 1);
  if (s->interval == 0 && (may_be_count || !is_round(s->values[0]))) return false;
  s->interval = s->values[0];
  memmove(s->values, s->values + 1, (size_t)--s->count * sizeof *s->values);
  return true;
}

void time_samples_drop_interval(time_samples *s) {
  const bool then_rests = fabs(s->values[1]) < s->interval / 10;
  if (s->values[0] == s->interval && then_rests) take_first_as_interval(s);
}

typedef struct sample_reader {
  time_samples *out;
  char separator;
  bool as_version1;
  table_row header;       /* The last line above the rows that names a time. It is empty if none does. */
  int width, time, value; /* The most columns that a row may have, and the two that are read. */
  double time_unit;       /* In s. */
  error *err;
} sample_reader;

static bool means_rate(const char *heading) { return strcasestr(heading, "rate") != NULL; }

static bool means_value(const char *heading) {
  static const char *const words[] = {"value", "amplitude", "force", "stf"};
  const size_t length = strcspn(heading, " ([");
  for (int i = 0; i < COUNT_OF(words); i++)
    if (length == strlen(words[i]) && strncasecmp(heading, words[i], length) == 0) return true;
  return false;
}

/* The only column with such a heading, or -1. */
static int column_that(bool (*means)(const char *), const table_row *header) {
  int found = -1;
  for (int c = 0; c < header->filled; c++) {
    if (!means(header->items[c])) continue;
    if (found >= 0) return -1;
    found = c;
  }
  return found;
}

static int named_value_column(const table_row *header) {
  const int rate = column_that(means_rate, header);
  return rate >= 0 ? rate : column_that(means_value, header);
}

/* Or else the only other one that has a heading and a number; or -1. */
static int value_column(const sample_reader *r, const table_row *row) {
  int found = named_value_column(&r->header);
  if (found >= 0 && found != r->time) return found;
  found = -1;
  for (int c = 0; c < row->filled; c++) {
    if (c == r->time || r->header.items[c][0] == '\0' || is_text(row, c)) continue;
    if (found >= 0) return -1;
    found = c;
  }
  return found;
}

/* A comment may be any words, so one that does not start with the time must name the values too. */
static void note_header(sample_reader *r, const char *line, const table_row *row) {
  const int time = row->filled <= TABLE_MAX_COLUMNS ? column_that(table_means_time, row) : -1;
  if (time < 0 || (row->comment && time > 0 && named_value_column(row) < 0)) return;
  table_split_header(line, r->separator, 2, &r->header);
}

static bool fits_header(const sample_reader *r, const table_row *row) {
  return r->header.filled >= 2 && row->filled <= r->header.filled && r->header.filled <= row->count;
}

static bool is_title(const sample_reader *r, const table_row *row) {
  if (fits_header(r, row)) return table_count_numbers(row) == 0;
  return is_text(row, 0) && (row->filled != 2 || is_text(row, 1));
}

static double unit_of_time(const char *heading) {
  static const struct {
    const char *name;
    double seconds;
  } units[] = {{"ms", 1e-3}, {"msec", 1e-3}, {"us", 1e-6}, {"\u00B5s", 1e-6}, {"min", 60}};
  heading += strcspn(heading, " _([");
  heading += strspn(heading, " _([");
  const size_t length = strcspn(heading, ")]");
  for (int i = 0; i < COUNT_OF(units); i++)
    if (length == strlen(units[i].name) && strncasecmp(heading, units[i].name, length) == 0) return units[i].seconds;
  return 1;
}

/* By the first row of samples. */
static status choose_columns(sample_reader *r, const table_row *row) {
  time_samples *s = r->out;
  if (row->filled == 1) { /* The file must then give the interval. */
    free(s->times);
    s->times = NULL;
  }
  r->width = s->times != NULL ? 2 : 1;
  r->value = r->width - 1;
  if (s->times == NULL || r->header.filled < 2) return OK;
  const int time = column_that(table_means_time, &r->header);
  r->time_unit = unit_of_time(r->header.items[time]);
  if (!fits_header(r, row)) return OK;
  r->width = r->header.filled;
  r->time = time;
  r->value = r->width == 2 ? 1 - time : value_column(r, row);
  if (r->value >= 0) return OK;
  return fail(r->err, BAD_INPUT, "cannot tell which of the %d columns has the samples; head that one 'value'",
              r->width);
}

static status read_number(const sample_reader *r, const table_row *row, int column, double *out) {
  if (table_number(row->items[column], out) == TABLE_NUMBER && fabs(*out) <= MOST_VALUE) return OK;
  return fail(r->err, BAD_INPUT, "found '%.60s'; write numbers like 1234.5, up to %g, and start a comment with #",
              row->items[column], MOST_VALUE);
}

static status read_time(const sample_reader *r, const table_row *row) {
  time_samples *s = r->out;
  double *time = &s->times[s->count];
  TRY(read_number(r, row, r->time, time));
  *time *= r->time_unit;
  if (fabs(*time) > MOST_TIME) return fail(r->err, BAD_INPUT, "the time is over the limit of %g s", MOST_TIME);
  if (s->count == 0 || *time >= time[-1] + LEAST_INTERVAL) return OK;
  return fail(r->err, BAD_INPUT, "the time %.10g does not come after %.10g; times must rise", *time, time[-1]);
}

static status read_row(sample_reader *r, const table_row *row) {
  time_samples *s = r->out;
  if (s->count == 0) TRY(choose_columns(r, row));
  if (row->filled > r->width || row->filled <= r->time || row->filled <= r->value) {
    return fail(r->err, BAD_INPUT,
                "found %d column%s; write a time and a value, or only a value and give 'interval'; among more "
                "columns, head those two 'time' and 'value'",
                row->filled, row->filled == 1 ? "" : "s");
  }
  if (s->times != NULL) TRY(read_time(r, row));
  return read_number(r, row, r->value, &s->values[s->count++]);
}

/* Each line had its own separator, and all above the rows were titles. */
static status read_line_as_version1(sample_reader *r, const char *line) {
  table_row row;
  table_split_at_blanks(line, &row);
  const bool is_plain = row.filled == (r->out->times != NULL ? 2 : 1) && table_count_numbers(&row) == row.filled;
  if (!is_plain || strchr(line, ';') != NULL || strstr(line, ", ") != NULL)
    table_split_header(line, TABLE_BLANKS, 2, &row);
  const bool is_skipped = row.filled == 0 || row.comment || (r->out->count == 0 && is_title(r, &row));
  return is_skipped ? OK : read_row(r, &row);
}

static status read_line(void *context, char *line, error *err) {
  (void)err; /* The reader has it. */
  sample_reader *r = context;
  time_samples *s = r->out;
  if (r->as_version1) return read_line_as_version1(r, line);
  if (s->count == 0 && s->interval == 0) find_interval(line, s);
  const char *first = line + strspn(line, " \t");
  if (*first == '!' || (s->count == 0 && strncasecmp(first, "dt", 2) == 0 && s->interval > 0)) return OK;
  table_row row;
  table_split_at(line, r->separator, &row);
  if (s->count == 0 && is_text(&row, 0)) table_split_header(line, r->separator, 2, &row);
  if (s->count > 0 || row.filled == 0) return row.filled == 0 || row.comment ? OK : read_row(r, &row);
  if (!row.comment && !is_title(r, &row)) return read_row(r, &row);
  if (is_text(&row, 0)) note_header(r, line, &row);
  return OK;
}

/* In a single column, a comma between digits is a decimal one. */
static char separator_of(const char *text, bool timed) {
  const char separator = table_separator(text);
  const bool has_decimal_commas =
      !timed && separator == ',' && strstr(text, ",\n") == NULL && strstr(text, ", ") == NULL;
  if (has_decimal_commas) return TABLE_BLANKS;
  return separator;
}

static status read_rows(const char *path, char *text, bool as_version1, time_samples *out, error *err) {
  const bool timed = out->interval == 0;
  const int64_t most = text_count_lines(text);
  out->values = alloc_array(most, sizeof *out->values);
  if (timed) out->times = alloc_array(most, sizeof *out->times);
  if (out->values == NULL || (timed && out->times == NULL)) return fail_memory(err);
  sample_reader r = {
      .out = out, .separator = separator_of(text, timed), .as_version1 = as_version1, .time_unit = 1, .err = err};
  int64_t line = 0;
  const line_reader lines = {
      .path = path, .number = &line, .longest = TABLE_MAX_LINE, .adds_place = true, .read = read_line, .context = &r};
  return lines_read(&lines, text, err);
}

status time_samples_read(const char *path, double interval, bool as_version1, time_samples *out, error *err) {
  *out = (time_samples){.interval = interval};
  char *text = NULL;
  TRY(text_load(path, SAMPLES_MAX_MIB, &text, err));
  const status st = read_rows(path, text, as_version1, out, err);
  free(text);
  if (st != OK) return st;
  if (out->count < 2) return fail_at(err, BAD_INPUT, path, 0, "has fewer than two samples");
  if (out->times != NULL || out->interval > 0 || take_first_as_interval(out)) return OK;
  return fail_at(err, BAD_INPUT, path, 0,
                 "has values without times, and the first, %g, may not be their interval; give "
                 "'interval', or start the file with a line like 'dt = 0.01'",
                 out->values[0]);
}

void time_samples_free(time_samples *s) {
  free(s->values);
  free(s->times);
  *s = (time_samples){0};
}
