#include "folder/time_series.h"

#include "folder/csv.h"
#include "folder/output_file.h"

#include <float.h>
#include <string.h>

static bool is_writer(const time_series *s) { return comm_rank(s->ranks) == 0; }

static file_path path_of(const time_series *s) { return path_in(s->directory, s->name); }

double time_series_bytes(const time_series *s, double rows) {
  enum { NUMBER_BYTES = 23 };
  int columns = 0;
  while (s->columns[columns] != NULL) columns++;
  return output_file_bytes(rows * columns * NUMBER_BYTES);
}

static status measure_rows(const time_series *s, int64_t *bytes, error *err) {
  return output_measure_lines(path_of(s).text, 1 + s->rows, bytes, err);
}

static bool has_columns(const csv_reader *file, const char *const *columns) {
  int c = 0;
  while (columns[c] != NULL && file->names[c] != NULL && strcmp(columns[c], file->names[c]) == 0) c++;
  return columns[c] == NULL && file->names[c] == NULL;
}

static status check_file(const time_series *s, double time, error *err) {
  const file_path path = path_of(s);
  int64_t bytes = 0;
  if (s->rows > 0) TRY(measure_rows(s, &bytes, err));
  csv_reader file;
  error unread;
  const bool is_read = csv_open(path.text, &file, &unread) == OK;
  const bool is_other = s->rows > 0 && !(is_read && has_columns(&file, s->columns));
  const bool is_older = s->rows == 0 && is_read && csv_next(&file) && csv_number(&file, s->columns[0]) < time;
  csv_close(&file);
  if (is_other)
    return fail_at(err, BAD_INPUT, path.text, 1,
                   "its columns are not this run's; put it back as the run left it, or run without --restart");
  if (!is_older) return OK;
  return fail_at(err, BAD_INPUT, path.text, 0,
                 "it has rows from before the checkpoint, which does not know of them; move the file away");
}

status time_series_check(const time_series *s, double time, error *err) {
  return comm_agree(s->ranks, is_writer(s) ? check_file(s, time, err) : OK, err);
}

static status start_file(const time_series *s, error *err) {
  const file_path path = path_of(s);
  if (s->rows > 0) {
    int64_t bytes = 0;
    TRY(measure_rows(s, &bytes, err));
    return output_cut(path.text, bytes, err);
  }
  FILE *file = NULL;
  remove(path.text); /* It may have been begun after the checkpoint. The folder's check has refused a user's own. */
  TRY(output_file_open(path.text, "wx", &file, err));
  for (int c = 0; s->columns[c] != NULL; c++) fprintf(file, "%s%s", c > 0 ? "," : "", s->columns[c]);
  fputc('\n', file);
  return output_file_close(file, path.text, err);
}

status time_series_start(const time_series *s, error *err) {
  return comm_agree(s->ranks, is_writer(s) ? start_file(s, err) : OK, err);
}

static status append_rows(const time_series *s, int64_t count, const double *rows, error *err) {
  const file_path path = path_of(s);
  FILE *file = NULL;
  TRY(output_file_open(path.text, "a", &file, err));
  for (int64_t row = 0; row < count; row++) {
    for (int c = 0; s->columns[c] != NULL; c++)
      csv_print_number(file, *rows++, c == 0 ? DBL_DIG : DBL_DECIMAL_DIG, s->columns[c + 1] != NULL ? ',' : '\n');
  }
  return output_file_close(file, path.text, err);
}

status time_series_add(time_series *s, int64_t count, const double *rows, error *err) {
  s->rows += count;
  return comm_agree(s->ranks, is_writer(s) ? append_rows(s, count, rows, err) : OK, err);
}
