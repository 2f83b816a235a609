/* receivers.h5: a dataset [station][sample][component] for each quantity, laid out for the whole run. */
#include "seismograms/records.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/folder.h"
#include "folder/gather.h"
#include "folder/output_file.h"
#include "hdf5/h5_rows.h"
#include "text/path.h"
#include "text/text.h"
#include "text/utc.h"

#include <stdlib.h>
#include <string.h>

enum { STATION_BYTES = 56 };   /* About what /stations has of one. */
enum { RUN_VALUES = 1 << 17 }; /* Neighbours are written together, up to so many values. */

static bool is_single(const record_set *set) { return set->model->problem.precision == PRECISION_SINGLE; }

static int64_t sample_count(const record_set *set) { return model_sample_count(set->model); }

static h5_shape shape_of(const record_set *set, quantity q) {
  return (h5_shape){is_single(set) ? H5_FLOAT : H5_DOUBLE,
                    quantity_table[q].count > 1 ? 3 : 2,
                    {set->model->whole.receivers, sample_count(set), quantity_table[q].count}};
}

static void add_numbers(h5_file *f, const char *name, h5_shape shape, const double *values, const char *unit) {
  h5_add_dataset(f, name, shape, values);
  h5_set_text(f, name, "units", unit);
}

/* `all` is empty but on rank 0. */
static status add_stations(h5_file *f, const station_row *all, int64_t count, error *err) {
  size_t width = 1;
  for (int64_t i = 0; i < count; i++) width = strlen(all[i].name) > width ? strlen(all[i].name) : width;
  char *texts = alloc_array(count, width);
  double *numbers = alloc_array(count, 3 * sizeof *numbers);
  const status st = texts != NULL && numbers != NULL ? OK : fail_memory(err);
  if (st == OK) {
    const h5_shape column = {H5_DOUBLE, 1, {count}};
    for (int64_t i = 0; i < count; i++) memcpy(texts + (size_t)i * width, all[i].name, strlen(all[i].name));
    h5_add_texts(f, "/stations/name", count, width, texts);
    for (int64_t i = 0; i < count; i++) texts[i] = (char)all[i].in_fluid;
    h5_add_dataset(f, "/stations/in_fluid", (h5_shape){H5_UINT8, 1, {count}}, texts);
    for (int64_t i = 0; i < count; i++) memcpy(numbers + 3 * i, all[i].position, sizeof all[i].position);
    add_numbers(f, "/stations/position", (h5_shape){H5_DOUBLE, 2, {count, 3}}, numbers, "m");
    for (int64_t i = 0; i < count; i++) numbers[i] = all[i].longitude;
    add_numbers(f, "/stations/longitude", column, numbers, "degrees");
    for (int64_t i = 0; i < count; i++) numbers[i] = all[i].latitude;
    add_numbers(f, "/stations/latitude", column, numbers, "degrees");
  }
  free(texts);
  free(numbers);
  return st;
}

static status add_times(const record_set *set, h5_file *f, int64_t kept, error *err) {
  const model *m = set->model;
  const int64_t samples = sample_count(set);
  h5_set_integer(f, "/", "format_version", OUTPUT_FORMAT_VERSION);
  h5_set_integer(f, "/", HDF5_COMPLETE, kept);
  h5_set_number(f, "/", "interval", m->receivers.interval);
  const utc_text start = utc_text_of(m->points.event.origin_time - m->points.event.origin_at);
  if (start.text[0] != '\0') h5_set_text(f, "/", "start_time", start.text);
  double *times = alloc_array(samples, sizeof *times);
  if (times == NULL) return fail_memory(err);
  for (int64_t i = 0; i < samples; i++) times[i] = model_sample_time(m, i);
  add_numbers(f, "/time", (h5_shape){H5_DOUBLE, 1, {samples}}, times, "s");
  free(times);
  return OK;
}

static void add_quantity(const record_set *set, h5_file *f, quantity q) {
  const quantity_facts *facts = &quantity_table[q];
  char components[64] = "";
  for (int c = 0; c < facts->count; c++)
    text_append(components, sizeof components, "%s%s", c > 0 ? " " : "", column_names[facts->first + c]);
  add_numbers(f, facts->name, shape_of(set, q), NULL, facts->unit);
  h5_set_text(f, facts->name, "components", components);
}

static status lay_out(const record_set *set, int64_t kept, h5_file **out, error *err) {
  const comm *ranks = set->model->problem.ranks;
  const file_path path = path_in(set->directory, RECORDS_HDF5);
  const double bytes = (double)set->model->whole.receivers * hdf5_bytes(set, (double)sample_count(set));
  comm_received all = {0};
  status st = gather_stations(set->model, &all, err);
  if (st == OK) st = h5_create(ranks, path.text, bytes, out, err);
  if (st == OK) st = comm_agree(ranks, add_stations(*out, all.items, all.count, err), err);
  comm_received_free(&all);
  if (st != OK) return st;
  TRY(comm_agree(ranks, add_times(set, *out, kept, err), err));
  for (quantity q = 0; q < QUANTITIES; q++) {
    if (set->recording.has_quantity[q]) add_quantity(set, *out, q);
  }
  return h5_reserve(*out, err);
}

status hdf5_check(const record_set *set, int64_t kept, error *err) {
  const file_path path = path_in(set->directory, RECORDS_HDF5);
  h5_file *f = NULL;
  bool whole = h5_open(set->model->problem.ranks, path.text, false, &f, err) == OK &&
               h5_get_integer(f, "/", HDF5_COMPLETE) >= kept;
  for (quantity q = 0; q < QUANTITIES && whole; q++) {
    const h5_shape found = h5_shape_of(f, quantity_table[q].name);
    const h5_shape wanted = shape_of(set, q);
    whole = !set->recording.has_quantity[q] ||
            (found.axes == wanted.axes && found.type == wanted.type && found.size[0] == wanted.size[0] &&
             found.size[1] >= kept && (found.axes == 2 || found.size[2] == wanted.size[2]));
  }
  h5_close(f);
  return comm_agree(set->model->problem.ranks, whole ? OK : output_refuse_short(path.text, err), err);
}

/* A run that now ends at another time gets a new file, with a copy of the old one's samples. */
static status lay_out_again(const record_set *set, int64_t kept, h5_file *earlier, h5_file **out, error *err) {
  TRY(lay_out(set, kept, out, err));
  for (quantity q = 0; q < QUANTITIES; q++) {
    if (set->recording.has_quantity[q])
      TRY(h5_copy_rows(earlier, *out, quantity_table[q].name, set->model->whole.receivers, err));
  }
  return h5_sync(*out, err);
}

status hdf5_start(const record_set *set, int64_t kept, h5_file **out, error *err) {
  if (kept == 0) {
    TRY(lay_out(set, kept, out, err));
    return h5_publish(*out, err);
  }
  const file_path path = path_in(set->directory, RECORDS_HDF5);
  h5_file *earlier = NULL;
  status st = h5_open(set->model->problem.ranks, path.text, true, &earlier, err);
  if (st == OK && h5_shape_of(earlier, "/time").size[0] == sample_count(set)) {
    *out = earlier;
    return h5_update_integer(earlier, "/", HDF5_COMPLETE, kept, err);
  }
  if (st == OK) st = lay_out_again(set, kept, earlier, out, err);
  h5_close(earlier);
  return st == OK ? h5_publish(*out, err) : st;
}

double hdf5_bytes(const record_set *set, double samples) {
  return STATION_BYTES + samples * set->recording.width * (double)(is_single(set) ? sizeof(float) : sizeof(double));
}

/* How many of the stations, from the first on, are neighbours in the file and have the same samples. */
static int64_t run_length(const record_set *set, const station *s, const record_rows *rows, int64_t count) {
  const int64_t most = min_int64(count, RUN_VALUES / (rows->count * set->recording.width + 1));
  int64_t n = 1;
  while (n < most && s[n].index == s->index + n && rows[n].first == rows->first && rows[n].count == rows->count) n++;
  return n;
}

/* Takes `columns` columns from `first` on out of each row, in the file's type. */
static void pack(const record_set *set, const record_rows *rows, int64_t count, int first, int columns, void *out) {
  const bool single = is_single(set);
  int64_t n = 0;
  for (const record_rows *own = rows; own < rows + count; own++) {
    for (int64_t i = 0; i < own->count; i++) {
      const double *values = own->values + i * set->recording.width + first;
      for (int k = 0; k < columns; k++, n++) {
        if (single) {
          ((float *)out)[n] = (float)values[k];
        } else {
          ((double *)out)[n] = values[k];
        }
      }
    }
  }
}

static status write_run(const record_set *set, h5_file *file, const station *s, const record_rows *rows, int64_t count,
                        error *err) {
  const int64_t start[2] = {s->index, rows->first};
  const int64_t size[2] = {count, rows->count};
  double *scratch = alloc_array(count * rows->count * set->recording.width, sizeof *scratch);
  if (scratch == NULL) return fail_memory(err);
  for (int c = 0; c < set->recording.width;) {
    const quantity_facts *facts = &quantity_table[quantity_of_column(set->recording.columns[c])];
    pack(set, rows, count, c, facts->count, scratch);
    h5_write(file, facts->name, 2, start, size, scratch);
    c += facts->count;
  }
  free(scratch);
  return h5_own_failure(file, err);
}

status hdf5_append(const record_set *set, h5_file *file, const station *s, const record_rows *rows, int64_t count,
                   error *err) {
  status st = OK;
  for (int64_t i = 0; i < count && st == OK;) {
    const int64_t length = run_length(set, s + i, rows + i, count - i);
    if (rows[i].count > 0) st = write_run(set, file, s + i, rows + i, length, err);
    i += length;
  }
  return st;
}
