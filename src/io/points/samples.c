#include "points/samples.h"

#include "base/alloc.h"
#include "text/table.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double MOST_TIME = 1e9, MOST_VALUE = 1e40;

static bool is_text(const table_row *row, int field) {
  double number = 0;
  return table_number(row->fields[field], &number) == TABLE_TEXT;
}

static status read_row(const table_row *row, time_samples *s, error *err) {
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

static status read_line(const char *line, time_samples *s, error *err) {
  if (strlen(line) > TABLE_MAX_LINE)
    return fail(err, BAD_INPUT, "the line is over the limit of %d bytes", TABLE_MAX_LINE);
  table_row row;
  table_split_at_blanks(line, &row); /* First, since a comma may be a decimal one. */
  const bool plain = row.filled == 0 ||
                     (!is_text(&row, 0) && row.filled == (s->times != NULL ? 2 : 1) && !is_text(&row, row.filled - 1));
  if (!plain || strchr(line, ';') != NULL || strstr(line, ", ") != NULL) table_split_into(line, 2, &row);
  return row.filled == 0 || row.comment ? OK : read_row(&row, s, err);
}

status time_samples_read(const char *path, bool timed, time_samples *out, error *err) {
  *out = (time_samples){0};
  char *text = NULL;
  status st = text_load(path, SAMPLES_MAX_MIB, &text, err);
  if (st != OK) return st;
  int64_t lines = 1, line = 0;
  for (const char *c = text; *c != '\0'; c++) lines += *c == '\n';
  out->values = alloc_array(lines, sizeof *out->values);
  if (timed) out->times = alloc_array(lines, sizeof *out->times);
  if (out->values == NULL || (timed && out->times == NULL)) st = fail_memory(err);
  for (char *rest = text; st == OK && rest != NULL; line++) st = read_line(strsep(&rest, "\n"), out, err);
  free(text);
  if (st != OK) return fail_at(err, st, path, line, "%s", err->message);
  return out->count >= 2 ? OK : fail_at(err, BAD_INPUT, path, 0, "has fewer than two samples");
}

void time_samples_free(time_samples *s) {
  free(s->values);
  free(s->times);
  *s = (time_samples){0};
}
