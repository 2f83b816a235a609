#include "seismograms/recorder.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "base/plain_locale.h"
#include "folder/folder.h"
#include "folder/output_file.h"
#include "seismograms/backlog.h"
#include "seismograms/records.h"
#include "text/path.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Samples that have waited for the longer of these wall times are written, however few, if the writer is free. */
static const double WAITING_SECONDS = 10, WAITING_SECONDS_PER_RECEIVER = 0.005;

/* The formats with files for each receiver, which need no MPI. */
enum { PLAIN_FORMATS = FORMAT_HDF5 };
static const record_writer *const writers[PLAIN_FORMATS] = {[FORMAT_CSV] = &csv_writer, [FORMAT_SAC] = &sac_writer};

struct recorder {
  record_set set;
  const stations *stations;
  backlog *waiting;
  double handed_at; /* By clock_seconds. */
  h5_file *file;

  /* These are the writer's for as long as it runs. */
  backlog *handed;
  char *states[PLAIN_FORMATS]; /* NULL for a format that is not written. */
  status outcome;
  error cause;

  pthread_t writer;
  bool has_writer;
  atomic_bool busy;
};

double recorder_bytes(const model *m, const recording *what) {
  const record_set set = {m, *what, NULL};
  const double receivers = (double)m->whole.receivers;
  const double samples = (double)model_sample_count(m);
  double each = what->has_format[FORMAT_HDF5] ? hdf5_bytes(&set, samples) : 0;
  for (int f = 0; f < PLAIN_FORMATS; f++) each += what->has_format[f] ? writers[f]->bytes(&set, samples) : 0;
  return receivers * each;
}

double recorder_spill_bytes(const model *m, const recording *what) {
  const double receivers = (double)m->whole.receivers;
  return backlog_disk_bytes(receivers, receivers * (double)model_sample_count(m) * what->width);
}

status recorder_create(const model *m, const recording *what, const char *directory, recorder **out, error *err) {
  recorder *s = *out = calloc(1, sizeof *s);
  if (s == NULL) return fail_memory(err);
  s->set = (record_set){m, *what, directory};
  s->stations = &m->points.stations;
  s->waiting = backlog_create(s->stations->count, what->width, directory);
  s->handed = backlog_create(s->stations->count, what->width, directory);
  bool made = s->waiting != NULL && s->handed != NULL;
  for (int f = 0; f < PLAIN_FORMATS; f++) {
    if (!what->has_format[f]) continue;
    s->states[f] = alloc_array(s->stations->count, writers[f]->state_bytes);
    made &= s->states[f] != NULL;
  }
  if (made) return OK;
  recorder_destroy(s);
  *out = NULL;
  return fail_memory(err);
}

static const comm *ranks_of(const recorder *s) { return s->set.model->problem.ranks; }

static bool writes_hdf5(const recorder *s) {
  return s->set.recording.has_format[FORMAT_HDF5] && s->set.model->whole.receivers > 0;
}

static void *state_of(const recorder *s, int format, int64_t receiver) {
  return s->states[format] + (size_t)receiver * writers[format]->state_bytes;
}

static status check_or_start(recorder *s, bool starting, int64_t kept, error *err) {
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

status recorder_check(recorder *s, int64_t kept, error *err) {
  const status st = check_or_start(s, false, kept, err);
  return st == OK && writes_hdf5(s) ? hdf5_check(&s->set, kept, err) : st;
}

status recorder_start(recorder *s, int64_t kept, error *err) {
  const file_path folder = path_in(s->set.directory, OUTPUT_RECEIVERS);
  status st = comm_agree(ranks_of(s), comm_rank(ranks_of(s)) == 0 ? output_make_folder(folder.text, err) : OK, err);
  if (st == OK) st = check_or_start(s, true, kept, err);
  if (st == OK && writes_hdf5(s)) st = hdf5_start(&s->set, kept, &s->file, err);
  backlog_start_at(s->waiting, kept);
  s->handed_at = clock_seconds();
  return st;
}

static double sample_value(const double values[SAMPLE_VALUES], int column) {
  return column == PRESSURE ? pressure_of(values[SXX], values[SYY], values[SZZ]) : values[column];
}

status recorder_take(recorder *s, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES], error *err) {
  const recording *what = &s->set.recording;
  if (sample != backlog_next_sample(s->waiting, receiver)) {
    return fail(err, FAILED, "internal error: a sample of receiver '%s' is out of order",
                s->stations->items[receiver].name);
  }
  double *row = backlog_add(s->waiting, receiver);
  if (row == NULL) return fail_memory(err);
  for (int c = 0; c < what->width; c++) row[c] = sample_value(values, what->columns[c]);
  return OK;
}

/* Keeps the first failure. One file's does not cost the others their rows. */
static void note_outcome(recorder *s, status st, const error *cause) {
  if (st == OK || s->outcome != OK) return;
  s->outcome = st;
  s->cause = *cause;
}

static status append_plain(void *context, int64_t first, int64_t count, const record_rows *rows, error *err) {
  recorder *s = context;
  for (int f = 0; f < PLAIN_FORMATS; f++) {
    for (int64_t i = 0, r = first; i < count && s->states[f] != NULL; i++, r++) {
      if (rows[i].count == 0) continue;
      note_outcome(s, writers[f]->append(&s->set, &s->stations->items[r], state_of(s, f, r), &rows[i], err), err);
    }
  }
  return OK;
}

static void *write_plain_files(void *context) {
  plain_locale_use();
  recorder *s = context;
  error cause;
  if (s->states[FORMAT_CSV] != NULL || s->states[FORMAT_SAC] != NULL)
    note_outcome(s, backlog_visit(s->handed, append_plain, s, &cause), &cause);
  atomic_store(&s->busy, false);
  return NULL;
}

static status wait_for_writer(recorder *s, error *err) {
  if (s->has_writer) pthread_join(s->writer, NULL);
  s->has_writer = false;
  if (s->outcome != OK) *err = s->cause;
  return s->outcome;
}

static status append_hdf5(void *context, int64_t first, int64_t count, const record_rows *rows, error *err) {
  const recorder *s = context;
  return hdf5_append(&s->set, s->file, s->stations->items + first, rows, count, err);
}

/* Waits for the writer to finish, and starts it on the rows that wait. */
static status hand_over(recorder *s, error *err) {
  const status st = wait_for_writer(s, err);
  if (st != OK) return st;
  backlog *emptied = s->handed;
  s->handed = s->waiting;
  s->waiting = emptied;
  backlog_start_after(s->waiting, s->handed);
  s->handed_at = clock_seconds();
  atomic_store(&s->busy, true);
  s->has_writer = pthread_create(&s->writer, NULL, write_plain_files, s) == 0;
  if (!s->has_writer) write_plain_files(s);
  return s->file != NULL ? backlog_visit(s->handed, append_hdf5, s, err) : OK;
}

status recorder_poll(recorder *s, error *err) {
  if (backlog_is_full(s->waiting)) return hand_over(s, err);
  const status st = backlog_limit_memory(s->waiting, err);
  if (st != OK || atomic_load(&s->busy)) return st;
  const double patience = fmax(WAITING_SECONDS, WAITING_SECONDS_PER_RECEIVER * (double)s->stations->count);
  const bool overdue = !backlog_is_empty(s->waiting) && clock_seconds() - s->handed_at > patience;
  return overdue ? hand_over(s, err) : wait_for_writer(s, err);
}

status recorder_flush(recorder *s, error *err) {
  status st = hand_over(s, err);
  if (st == OK) st = wait_for_writer(s, err);
  st = comm_agree(ranks_of(s), st, err);
  if (st != OK || s->file == NULL) return st;
  int64_t complete = INT64_MAX;
  for (int64_t r = 0; r < s->stations->count; r++) complete = min_int64(complete, backlog_next_sample(s->waiting, r));
  return h5_update_integer(s->file, "/", HDF5_COMPLETE, comm_reduce_integer(ranks_of(s), COMM_MIN, complete), err);
}

status recorder_trim(recorder *s, error *err) {
  if (s->file == NULL) return OK;
  h5_close(s->file);
  s->file = NULL;
  return hdf5_start(&s->set, model_sample_count(s->set.model), &s->file, err);
}

void recorder_destroy(recorder *s) {
  if (s == NULL) return;
  wait_for_writer(s, &(error){""});
  h5_close(s->file);
  for (int f = 0; f < PLAIN_FORMATS; f++) free(s->states[f]);
  backlog_destroy(s->waiting);
  backlog_destroy(s->handed);
  free(s);
}
