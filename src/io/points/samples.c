#include "points/samples.h"

#include "base/alloc.h"
#include "text/table.h"
#include "text/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const double LEAST_INTERVAL = 1e-12, MOST_TIME = 1e9, MOST_VALUE = 1e40;

static bool is_text(const table_row *row, int field) {
  double number = 0;
  return table_number(row->fields[field], &number) == TABLE_TEXT;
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

static bool take_first_as_interval(time_samples *s) {
  if (s->count < 3 || s->values[0] < LEAST_INTERVAL || s->values[0] > MOST_TIME || leads_on(s->values)) return false;
  if (s->interval == 0 && s->values[0] == (double)(s->count - 1)) return false; /* It may count the samples. */
  s->interval = s->values[0];
  memmove(s->values, s->values + 1, (size_t)--s->count * sizeof *s->values);
  return true;
}

void time_samples_drop_interval(time_samples *s) {
  const bool then_rests = fabs(s->values[1]) < s->interval / 10;
  if (s->values[0] == s->interval && then_rests) take_first_as_interval(s);
}

static status read_row(const table_row *row, time_samples *s, error *err) {
  if (s->count == 0 && row->filled == 1 && !is_text(row, 0)) { /* The file must then give the interval. */
    free(s->times);
    s->times = NULL;
  }
  const int width = s->times != NULL ? 2 : 1;
  double numbers[2] = {0, 0};
  if (s->count == 0 && is_text(row, 0) && (row->filled != 2 || is_text(row, 1))) {
    if (row->filled != 2 || !table_means_time(row->fields[1]) || table_means_time(row->fields[0])) return OK;
    return fail(err, BAD_INPUT, "the time is in the second column; put it first");
  }
  if (row->filled != width) {
    return fail(err, BAD_INPUT, "found %d column%s; write a time and a value, or only a value and give 'interval'",
                row->filled, row->filled == 1 ? "" : "s");
  }
  for (int c = 0; c < width; c++) {
    if (table_number(row->fields[c], &numbers[c]) == TABLE_NUMBER && fabs(numbers[c]) <= MOST_VALUE) continue;
    return fail(err, BAD_INPUT, "found '%.60s'; write numbers like 1234.5, up to %g, and start a comment with #",
                row->fields[c], MOST_VALUE);
  }
  if (s->times != NULL) {
    if (fabs(numbers[0]) > MOST_TIME) return fail(err, BAD_INPUT, "the time is over the limit of %g s", MOST_TIME);
    if (s->count > 0 && numbers[0] < s->times[s->count - 1] + 1e-12) {
      return fail(err, BAD_INPUT, "the time %.10g does not come after %.10g; times must rise", numbers[0],
                  s->times[s->count - 1]);
    }
    s->times[s->count] = numbers[0];
  }
  s->values[s->count++] = numbers[width - 1];
  return OK;
}

static status read_line(const char *line, char separator, time_samples *s, error *err) {
  if (strlen(line) > TABLE_MAX_LINE)
    return fail(err, BAD_INPUT, "the line is over the limit of %d bytes", TABLE_MAX_LINE);
  if (s->count == 0 && s->interval == 0) find_interval(line, s);
  const char *first = line + strspn(line, " \t");
  if (*first == '!' || (s->count == 0 && strncasecmp(first, "dt", 2) == 0 && s->interval > 0)) return OK;
  table_row row;
  table_split_at(line, separator, &row);
  if (s->count == 0 && is_text(&row, 0)) table_split_header(line, separator, 2, &row);
  return row.filled == 0 || row.comment ? OK : read_row(&row, s, err);
}

/* In a single column, a comma between digits is a decimal one. */
static char separator_of(const char *text, bool timed) {
  const char separator = table_separator(text);
  const bool has_decimal_commas =
      !timed && separator == ',' && strstr(text, ",\n") == NULL && strstr(text, ", ") == NULL;
  if (has_decimal_commas) return TABLE_BLANKS;
  return separator;
}

status time_samples_read(const char *path, double interval, time_samples *out, error *err) {
  *out = (time_samples){.interval = interval};
  const bool timed = interval == 0;
  char *text = NULL;
  status st = text_load(path, SAMPLES_MAX_MIB, &text, err);
  if (st != OK) return st;
  const char separator = separator_of(text, timed);
  int64_t lines = 1, line = 0;
  for (const char *c = text; *c != '\0'; c++) lines += *c == '\n';
  out->values = alloc_array(lines, sizeof *out->values);
  if (timed) out->times = alloc_array(lines, sizeof *out->times);
  if (out->values == NULL || (timed && out->times == NULL)) st = fail_memory(err);
  for (char *rest = text; st == OK && rest != NULL; line++) st = read_line(strsep(&rest, "\n"), separator, out, err);
  free(text);
  if (st != OK) return fail_at(err, st, path, line, "%s", err->message);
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
