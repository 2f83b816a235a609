#include "results/seismograms.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "results/output.h"
#include "results/output_file.h"
#include "results/records.h"
#include "text/path.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Writing starts when this much waits, or after this many wall seconds if the writer is free. */
enum { WAITING_BYTES = 32 << 20, WAITING_SECONDS = 10 };

/* The formats with files for each receiver, which need no MPI. */
enum { PLAIN_FORMATS = FORMAT_HDF5 };
static const record_writer *const writers[PLAIN_FORMATS] = {[FORMAT_CSV] = &csv_writer, [FORMAT_SAC] = &sac_writer};

struct seismograms {
  record_set set;
  const stations *stations;
  record_rows *waiting; /* For each receiver. */
  int64_t waiting_bytes;
  double handed_at; /* By clock_seconds. */
  h5_file *file;

  /* These are the writer's for as long as it runs. */
  record_rows *handed;
  char *states[PLAIN_FORMATS]; /* NULL for a format that is not written. */
  status outcome;
  error cause;

  pthread_t writer;
  bool has_writer;
  atomic_bool busy;
};

double seismograms_bytes(const model *m, const recording *what) {
  const record_set set = {m, *what, NULL};
  const problem whole = model_whole_problem(m);
  double row = what->has_format[FORMAT_HDF5] ? what->width * (whole.precision == PRECISION_SINGLE ? 4 : 8) : 0;
  for (int f = 0; f < PLAIN_FORMATS; f++) row += what->has_format[f] ? writers[f]->row_bytes(&set) : 0;
  return (double)whole.receiver_count * (double)problem_sample_count(&whole) * row;
}

status seismograms_create(const model *m, const recording *what, const char *directory, seismograms **out, error *err) {
  seismograms *s = *out = calloc(1, sizeof *s);
  if (s == NULL) return fail_memory(err);
  s->set = (record_set){m, *what, directory};
  s->stations = &m->points.stations;
  s->waiting = alloc_array(s->stations->count, sizeof *s->waiting);
  s->handed = alloc_array(s->stations->count, sizeof *s->handed);
  bool made = s->waiting != NULL && s->handed != NULL;
  for (int f = 0; f < PLAIN_FORMATS; f++) {
    if (!what->has_format[f]) continue;
    s->states[f] = alloc_array(s->stations->count, writers[f]->state_bytes);
    made &= s->states[f] != NULL;
  }
  if (made) return OK;
  seismograms_destroy(s);
  *out = NULL;
  return fail_memory(err);
}

static const comm *ranks_of(const seismograms *s) { return s->set.model->problem.ranks; }

static bool writes_hdf5(const seismograms *s) {
  return s->set.recording.has_format[FORMAT_HDF5] && s->set.model->whole.receivers > 0;
}

static void *state_of(const seismograms *s, int format, int64_t receiver) {
  return s->states[format] + (size_t)receiver * writers[format]->state_bytes;
}

static status check_or_start(seismograms *s, bool starting, int64_t kept, error *err) {
  status st = OK;
  for (int f = 0; f < PLAIN_FORMATS; f++) {
    for (int64_t r = 0; r < s->stations->count && s->states[f] != NULL && st == OK; r++) {
      const station *receiver = &s->stations->items[r];
      st = starting ? writers[f]->start(&s->set, receiver, state_of(s, f, r), kept, err)
                    : writers[f]->check(&s->set, receiver, state_of(s, f, r), kept, err);
    }
  }
  return comm_agree(ranks_of(s), st, err);
}

status seismograms_check(seismograms *s, int64_t kept, error *err) {
  const status st = check_or_start(s, false, kept, err);
  return st == OK && writes_hdf5(s) ? hdf5_check(&s->set, kept, err) : st;
}

status seismograms_start(seismograms *s, int64_t kept, error *err) {
  const file_path folder = path_in(s->set.directory, OUTPUT_RECEIVERS);
  status st = comm_agree(ranks_of(s), comm_rank(ranks_of(s)) == 0 ? output_make_folder(folder.text, err) : OK, err);
  if (st == OK) st = check_or_start(s, true, kept, err);
  if (st == OK && writes_hdf5(s)) st = hdf5_start(&s->set, kept, &s->file, err);
  for (int64_t r = 0; r < s->stations->count; r++) s->waiting[r].first = kept;
  s->handed_at = clock_seconds();
  return st;
}

static status take(void *context, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES], error *err) {
  seismograms *s = context;
  const recording *what = &s->set.recording;
  record_rows *rows = &s->waiting[receiver];
  if (sample != rows->first + rows->count) {
    return fail(err, FAILED, "internal error: a sample of receiver '%s' is out of order",
                s->stations->items[receiver].name);
  }
  const size_t row_bytes = (size_t)what->width * sizeof *rows->values;
  double *grown = alloc_grow(rows->values, &rows->capacity, rows->count + 1, row_bytes);
  if (grown == NULL) return fail_memory(err);
  rows->values = grown;
  double *row = grown + rows->count++ * what->width;
  for (int c = 0; c < what->width; c++)
    row[c] =
        what->columns[c] == PRESSURE ? pressure_of(values[SXX], values[SYY], values[SZZ]) : values[what->columns[c]];
  s->waiting_bytes += (int64_t)row_bytes;
  return OK;
}

sample_sink seismograms_sink(seismograms *s) { return (sample_sink){.take = take, .context = s}; }

/* One file's failure does not cost the others their rows. */
static void *write_plain_files(void *context) {
  seismograms *s = context;
  for (int f = 0; f < PLAIN_FORMATS; f++) {
    for (int64_t r = 0; r < s->stations->count && s->states[f] != NULL; r++) {
      if (s->handed[r].count == 0) continue;
      error later;
      const status st = writers[f]->append(&s->set, &s->stations->items[r], state_of(s, f, r), &s->handed[r],
                                           s->outcome == OK ? &s->cause : &later);
      if (s->outcome == OK) s->outcome = st;
    }
  }
  atomic_store(&s->busy, false);
  return NULL;
}

static status wait_for_writer(seismograms *s, error *err) {
  if (s->has_writer) pthread_join(s->writer, NULL);
  s->has_writer = false;
  if (s->outcome != OK) *err = s->cause;
  return s->outcome;
}

static status write_hdf5(seismograms *s, error *err) {
  int64_t most = 0;
  for (int64_t r = 0; r < s->stations->count; r++) most = max_int64(most, s->handed[r].count);
  double *scratch = alloc_array(most * s->set.recording.width, sizeof *scratch);
  if (scratch == NULL) return fail_memory(err);
  for (int64_t r = 0; r < s->stations->count; r++) {
    if (s->handed[r].count > 0) hdf5_append(&s->set, s->file, &s->stations->items[r], &s->handed[r], scratch);
  }
  free(scratch);
  return h5_own_failure(s->file, err);
}

/* Waits for the writer to finish, and starts it on the rows that wait. */
static status hand_over(seismograms *s, error *err) {
  const status st = wait_for_writer(s, err);
  if (st != OK) return st;
  record_rows *emptied = s->handed;
  s->handed = s->waiting;
  s->waiting = emptied;
  for (int64_t r = 0; r < s->stations->count; r++) {
    emptied[r].first = s->handed[r].first + s->handed[r].count;
    emptied[r].count = 0;
  }
  s->waiting_bytes = 0;
  s->handed_at = clock_seconds();
  atomic_store(&s->busy, true);
  s->has_writer = pthread_create(&s->writer, NULL, write_plain_files, s) == 0;
  if (!s->has_writer) write_plain_files(s);
  return s->file != NULL ? write_hdf5(s, err) : OK;
}

status seismograms_poll(seismograms *s, error *err) {
  if (s->waiting_bytes >= WAITING_BYTES) return hand_over(s, err);
  if (atomic_load(&s->busy)) return OK;
  const bool overdue = s->waiting_bytes > 0 && clock_seconds() - s->handed_at > WAITING_SECONDS;
  return overdue ? hand_over(s, err) : wait_for_writer(s, err);
}

status seismograms_flush(seismograms *s, error *err) {
  status st = hand_over(s, err);
  if (st == OK) st = wait_for_writer(s, err);
  st = comm_agree(ranks_of(s), st, err);
  if (st != OK || s->file == NULL) return st;
  int64_t complete = INT64_MAX;
  for (int64_t r = 0; r < s->stations->count; r++) complete = min_int64(complete, s->waiting[r].first);
  return h5_update_integer(s->file, "/", HDF5_COMPLETE, comm_reduce_integer(ranks_of(s), COMM_MIN, complete), err);
}

void seismograms_destroy(seismograms *s) {
  if (s == NULL) return;
  wait_for_writer(s, &(error){""});
  h5_close(s->file);
  for (int64_t r = 0; r < s->stations->count && s->waiting != NULL && s->handed != NULL; r++) {
    free(s->waiting[r].values);
    free(s->handed[r].values);
  }
  for (int f = 0; f < PLAIN_FORMATS; f++) free(s->states[f]);
  free(s->waiting);
  free(s->handed);
  free(s);
}
