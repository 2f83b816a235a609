#include "seismograms/traces.h"

#include "base/alloc.h"
#include "folder/csv.h"
#include "sac/sac.h"
#include "seismograms/records.h"
#include "text/decimal.h"
#include "text/path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct traces {
  const char *directory;
  inventory own;
  h5_file *file; /* NULL if there is none. */
};

status traces_open(const char *directory, const inventory *own, traces **out, error *err) {
  traces *t = *out = calloc(1, sizeof *t);
  if (t == NULL) return fail_memory(err);
  t->directory = directory;
  inventory_merge(&t->own, own);
  if (!inventory_has(own, RECORDS_HDF5)) return OK;
  const file_path path = path_in(directory, RECORDS_HDF5);
  return access(path.text, F_OK) == 0 ? h5_open(NULL, path.text, false, &t->file, err) : OK;
}

status traces_open_recorded(const char *directory, const recording *what, traces **out, error *err) {
  inventory written = {0};
  records_list(what, &written);
  return traces_open(directory, &written, out, err);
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
    return refuse_record(path_in(t->directory, RECORDS_HDF5).text, 0, err);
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

/* Returns how many columns follow the time, or 0 if the header is not that of a record. */
static int find_columns(const csv_reader *r, int columns[RECORD_COLUMNS]) {
  if (r->names[0] == NULL || strcmp(r->names[0], "t") != 0) return 0;
  int width = 0, column = 0;
  for (const char *const *name = r->names + 1; *name != NULL; name++) {
    while (column < RECORD_COLUMNS && strcmp(*name, column_names[column]) != 0) column++;
    if (column == RECORD_COLUMNS) return 0;
    columns[width++] = column++;
  }
  return width;
}

/* Unlike csv_number, takes the "nan" and "inf" of a run that blew up. */
static bool read_value(const char *text, double *out) {
  if (text == NULL) return false;
  char *end = NULL;
  *out = decimal_read(text, &end);
  return end != text && *end == '\0';
}

static status read_rows(csv_reader *r, trace *out, error *err) {
  int columns[RECORD_COLUMNS];
  const int width = find_columns(r, columns);
  if (width == 0) return refuse_record(r->path, 1, err);
  for (int c = 0; c < width; c++) {
    out->column[columns[c]] = alloc_array(r->rows, sizeof(double));
    if (out->column[columns[c]] == NULL) return fail_memory(err);
  }
  double times[2] = {0, 0}; /* The first may be negative. */
  for (; csv_next(r); out->samples++) {
    bool whole = r->row > 1 || read_value(r->fields[0], &times[r->row]);
    if (r->row == 1) out->interval = times[1] - times[0];
    for (int c = 0; c < width && whole; c++) whole = read_value(r->fields[c + 1], &out->column[columns[c]][r->row]);
    if (!whole) return refuse_record(r->path, r->row + 2, err);
  }
  return OK;
}

static status read_csv(const char *path, trace *out, error *err) {
  csv_reader r;
  status st = csv_open(path, &r, err);
  if (st == OK) st = read_rows(&r, out, err);
  csv_close(&r);
  return st;
}

static bool read_sac(const traces *t, const char *name, trace *out) {
  bool any = false;
  for (int column = 0; column < RECORD_COLUMNS; column++) {
    if (!records_have_sac(&t->own, column)) continue;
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
static status read_any_format(traces *t, int64_t row, const char *name, trace *out, error *err) {
  if (t->file != NULL && h5_get_integer(t->file, "/", HDF5_COMPLETE) > 0) return read_hdf5(t, row, out, err);
  const file_path csv = record_path_of(t->directory, name, "csv");
  if (records_have_csv(&t->own) && access(csv.text, F_OK) == 0) return read_csv(csv.text, out, err);
  if (read_sac(t, name, out)) return OK;
  return t->file != NULL ? read_hdf5(t, row, out, err) : refuse_record(csv.text, 0, err);
}

status traces_read(traces *t, int64_t row, const char *name, trace *out, error *err) {
  *out = (trace){0};
  const status st = read_any_format(t, row, name, out, err);
  return st == OK ? derive_pressure(out, err) : st;
}

void trace_free(trace *t) {
  for (int column = 0; column < RECORD_COLUMNS; column++) free(t->column[column]);
  *t = (trace){0};
}

void traces_close(traces *t) {
  if (t != NULL) h5_close(t->file);
  free(t);
}
