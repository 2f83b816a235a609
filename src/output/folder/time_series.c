#include "folder/time_series.h"

#include "folder/output_file.h"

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

status time_series_check(const time_series *s, error *err) {
  if (s->rows == 0) return OK;
  int64_t bytes = 0;
  return comm_agree(s->ranks, is_writer(s) ? measure_rows(s, &bytes, err) : OK, err);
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

static status append_row(const time_series *s, double time, const double *values, error *err) {
  const file_path path = path_of(s);
  FILE *file = NULL;
  TRY(output_file_open(path.text, "a", &file, err));
  fprintf(file, "%.15g", time);
  for (int c = 1; s->columns[c] != NULL; c++) fprintf(file, ",%.17g", values[c - 1]);
  fputc('\n', file);
  return output_file_close(file, path.text, err);
}

status time_series_add(time_series *s, double time, const double *values, error *err) {
  s->rows++;
  return comm_agree(s->ranks, is_writer(s) ? append_row(s, time, values, err) : OK, err);
}
