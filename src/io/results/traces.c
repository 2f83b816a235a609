#include "results/traces.h"

#include "base/alloc.h"
#include "results/output.h"
#include "results/records.h"
#include "text/path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct traces {
  const char *directory;
  h5_file *file; /* NULL if there is none. */
};

status traces_open(const char *directory, traces **out, error *err) {
  traces *t = *out = calloc(1, sizeof *t);
  char *path = path_join(directory, OUTPUT_RECEIVERS_H5);
  status st = t != NULL && path != NULL ? OK : fail_memory(err);
  if (st == OK) t->directory = directory;
  if (st == OK && access(path, F_OK) == 0) st = h5_open(NULL, path, false, &t->file, err);
  free(path);
  return st;
}

static status refuse_record(const char *path, int64_t line, error *err) {
  return fail_at(err, BAD_INPUT, path, line, "this record is missing or damaged; run the config again");
}

static status read_quantity(traces *t, int64_t row, const quantity_facts *q, trace *out, error *err) {
  const h5_shape shape = h5_shape_of(t->file, q->name);
  if (shape.axes < 0) return OK;
  const size_t width = shape.type == H5_FLOAT ? sizeof(float) : sizeof(double);
  if (shape.axes < 2 || out->samples < 0 || out->samples > shape.size[1] ||
      h5_row_bytes(shape) != (size_t)(shape.size[1] * q->count) * width)
    return refuse_record(OUTPUT_RECEIVERS_H5, 0, err);
  void *values = alloc_array(out->samples * q->count, width);
  status st = values != NULL ? OK : fail_memory(err);
  if (st == OK) h5_read(t->file, q->name, 2, (int64_t[]){row, 0}, (int64_t[]){1, out->samples}, values);
  for (int c = 0; c < q->count && st == OK; c++) {
    double *column = out->column[q->first + c] = alloc_array(out->samples, sizeof *column);
    if (column == NULL) st = fail_memory(err);
    for (int64_t i = 0, n = c; i < out->samples && st == OK; i++, n += q->count)
      column[i] = shape.type == H5_FLOAT ? ((float *)values)[n] : ((double *)values)[n];
  }
  free(values);
  return st;
}

static status read_hdf5(traces *t, int64_t row, trace *out, error *err) {
  out->samples = h5_get_integer(t->file, "/", HDF5_COMPLETE);
  out->interval = h5_get_number(t->file, "/", "interval");
  status st = OK;
  for (quantity q = 0; q < QUANTITIES && st == OK; q++) st = read_quantity(t, row, &quantity_table[q], out, err);
  return st == OK ? h5_check(t->file, err) : st;
}

/* Returns how many follow the time, or 0 if the line is not such a header. */
static int read_header(char *line, int columns[COLUMNS]) {
  if (strncmp(line, "t,", 2) != 0) return 0;
  int width = 0, column = 0;
  for (char *rest = NULL, *word = strtok_r(line + 2, ",\r\n", &rest); word; word = strtok_r(NULL, ",\r\n", &rest)) {
    while (column < COLUMNS && strcmp(word, column_names[column]) != 0) column++;
    if (column == COLUMNS) return 0;
    columns[width++] = column++;
  }
  return width;
}

static status read_row(const char *path, const char *line, const int *columns, int width, int64_t *capacities,
                       trace *out, error *err) {
  char *end = NULL;
  const double time = strtod(line, &end);
  if (out->samples == 1) out->interval = time;
  for (int c = 0; c < width; c++) {
    double *grown = alloc_grow(out->column[columns[c]], &capacities[c], out->samples + 1, sizeof *grown);
    if (grown == NULL) return fail_memory(err);
    out->column[columns[c]] = grown;
    const char *start = end + 1;
    if (*end == ',') grown[out->samples] = strtod(start, &end);
    if (end <= start) return refuse_record(path, out->samples + 2, err);
  }
  out->samples++;
  return OK;
}

/* A kill may have cut the last line short. */
static status read_csv(const char *path, FILE *file, trace *out, error *err) {
  char *line = NULL;
  size_t room = 0;
  int columns[COLUMNS];
  int64_t capacities[COLUMNS] = {0};
  const int width = getline(&line, &room, file) > 0 ? read_header(line, columns) : 0;
  status st = width > 0 ? OK : refuse_record(path, 1, err);
  while (st == OK && getline(&line, &room, file) > 0 && strchr(line, '\n') != NULL)
    st = read_row(path, line, columns, width, capacities, out, err);
  free(line);
  return st;
}

static bool read_sac(const traces *t, const char *name, trace *out) {
  bool any = false;
  for (int column = 0; column < COLUMNS; column++) {
    const file_path path = sac_path_of(t->directory, name, column);
    int64_t count = 0;
    out->column[column] = sac_read(path.text, &count, &out->interval);
    if (out->column[column] == NULL) continue;
    if (!any || count < out->samples) out->samples = count;
    any = true;
  }
  return any;
}

static status derive_pressure(trace *t, error *err) {
  if (t->column[PRESSURE] != NULL || !t->column[SXX] || !t->column[SYY] || !t->column[SZZ]) return OK;
  t->column[PRESSURE] = alloc_array(t->samples, sizeof(double));
  if (t->column[PRESSURE] == NULL) return fail_memory(err);
  for (int64_t i = 0; i < t->samples; i++)
    t->column[PRESSURE][i] = pressure_of(t->column[SXX][i], t->column[SYY][i], t->column[SZZ][i]);
  return OK;
}

/* The files of each receiver come first while receivers.h5 counts no samples, as after a kill. */
status traces_read(traces *t, int64_t row, const char *name, trace *out, error *err) {
  *out = (trace){0};
  const file_path path = record_path_of(t->directory, name, "csv");
  const bool from_hdf5 = t->file != NULL && h5_get_integer(t->file, "/", HDF5_COMPLETE) > 0;
  FILE *file = from_hdf5 ? NULL : fopen(path.text, "r");
  status st = OK;
  if (file != NULL) {
    st = read_csv(path.text, file, out, err);
    fclose(file);
  } else if (from_hdf5 || !read_sac(t, name, out)) {
    st = t->file != NULL ? read_hdf5(t, row, out, err) : refuse_record(path.text, 0, err);
  }
  return st == OK ? derive_pressure(out, err) : st;
}

void trace_free(trace *t) {
  for (int column = 0; column < COLUMNS; column++) free(t->column[column]);
  *t = (trace){0};
}

void traces_close(traces *t) {
  if (t != NULL) h5_close(t->file);
  free(t);
}
