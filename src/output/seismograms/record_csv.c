/* receivers/NAME.csv. */
#include "seismograms/records.h"

#include "folder/output_file.h"
#include "text/decimal.h"
#include "text/path.h"

#include <float.h>

enum { BUFFER_BYTES = 32 << 10 };

static file_path path_of(const record_set *set, const station *s) {
  return record_path_of(set->directory, s->name, "csv");
}

/* Enough to read back the very number that the solver had. */
static int digits(const record_set *set) {
  return set->model->problem.precision == PRECISION_SINGLE ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
}

/* A value also has a comma, a point and an exponent, the time counts as half of one, and the header as a row. */
static double bytes(const record_set *set, double samples) {
  return output_file_bytes((samples + 1) * (set->recording.width + 0.5) * (digits(set) + 6));
}

/* The state is the length of what is kept. */
static status check(const record_set *set, const station *s, void *state, int64_t kept, error *err) {
  const file_path path = path_of(set, s);
  return output_measure_lines(path.text, kept + 1, state, err);
}

static status start(const record_set *set, const station *s, void *state, int64_t kept, error *err) {
  const file_path path = path_of(set, s);
  if (kept > 0) return output_cut(path.text, *(const int64_t *)state, err);
  FILE *file = NULL;
  const status st = output_file_open(path.text, "wx", &file, err);
  if (st != OK) return st;
  fputc('t', file);
  for (int c = 0; c < set->recording.width; c++) fprintf(file, ",%s", column_names[set->recording.columns[c]]);
  fputc('\n', file);
  return output_file_close(file, path.text, err);
}

static status append(const record_set *set, const station *s, void *state, const record_rows *rows, error *err) {
  (void)state;
  const file_path path = path_of(set, s);
  FILE *file = NULL;
  const status st = output_file_open(path.text, "a", &file, err);
  if (st != OK) return st;
  setvbuf(file, NULL, _IONBF, 0);
  char buffer[BUFFER_BYTES + (RECORD_COLUMNS + 1) * DECIMAL_ROOM], *end = buffer;
  const double *value = rows->values;
  for (int64_t i = 0; i < rows->count; i++) {
    end = decimal_print(end, model_sample_time(set->model, rows->first + i), DBL_DIG);
    for (int c = 0; c < set->recording.width; c++) {
      *end++ = ',';
      end = decimal_print(end, *value++, digits(set));
    }
    *end++ = '\n';
    if (end - buffer < BUFFER_BYTES && i + 1 < rows->count) continue;
    fwrite(buffer, 1, (size_t)(end - buffer), file);
    end = buffer;
  }
  return output_file_close(file, path.text, err);
}

const record_writer csv_writer = {sizeof(int64_t), bytes, check, start, append};
