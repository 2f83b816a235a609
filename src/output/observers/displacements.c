/* Writes the file of report/displacements.h. Each rank holds the samples of its own receivers, and zeros for the
 * others, so a sum over the ranks gives whole rows. */
#include "report/displacements.h"
#include "base/alloc.h"
#include "base/numbers.h"
#include "folder/folder.h"
#include "folder/time_series.h"
#include "observers/observer.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES_BETWEEN_WRITES = 1000, MAX_WIDTH = 1 + 2 * MAX_DISPLACEMENTS };

typedef struct displacement_log {
  const model *model;
  time_series file;
  bool is_off; /* In a restart whose file lacks earlier samples. The report then does without. */
  int width;
  displacement_name names[MAX_WIDTH];
  const char *columns[MAX_WIDTH + 1];
  uint8_t *column_of; /* Each of this rank's receivers' first, or 0 if it is not chosen. */
  int64_t *taken;     /* Likewise, its samples so far. */
  double *held;       /* The rows after those of the file. */
  int64_t held_count, capacity;
} displacement_log;

static bool is_wanted(const observer_setup *setup) {
  recording what;
  if (setup->model->whole.receivers == 0 || recording_read(setup->config, &what, &(error){""}) != OK) return false;
  const bool *has = what.has_quantity;
  return !has[QUANTITY_DISPLACEMENT] && (has[QUANTITY_VELOCITY] || has[QUANTITY_ACCELERATION]);
}

static int by_row(const void *a, const void *b) { return compare_int64(*(const int64_t *)a, *(const int64_t *)b); }

static status create(void *self, const observer_setup *setup, error *err) {
  displacement_log *d = self;
  const model *m = d->model = setup->model;
  const stations *own = &m->points.stations;
  d->file = (time_series){m->problem.ranks, setup->directory, OUTPUT_DISPLACEMENTS, d->columns, 0};
  d->column_of = alloc_array(own->count, sizeof *d->column_of);
  d->taken = alloc_array(own->count, sizeof *d->taken);
  TRY(comm_agree(m->problem.ranks, d->column_of != NULL && d->taken != NULL ? OK : fail_memory(err), err));
  int64_t rows[MAX_DISPLACEMENTS];
  const int count = displacements_choose(m->whole.receivers, rows);
  d->columns[d->width++] = "t";
  for (int n = 0; n < 2 * count; n++) {
    d->names[n] = displacement_name_of(rows[n / 2], n % 2);
    d->columns[d->width++] = d->names[n].text;
  }
  for (int64_t i = 0; i < own->count; i++) {
    const int64_t *found = bsearch(&own->items[i].index, rows, (size_t)count, sizeof *rows, by_row);
    if (found != NULL) d->column_of[i] = (uint8_t)(1 + 2 * (found - rows));
  }
  return OK;
}

static status hold_rows(displacement_log *d, int64_t count, error *err) {
  if (count <= d->held_count) return OK;
  const size_t row_bytes = (size_t)d->width * sizeof *d->held;
  double *grown = alloc_grow(d->held, &d->capacity, count, row_bytes);
  if (grown == NULL) return fail_memory(err);
  memset(grown + d->held_count * d->width, 0, (size_t)(count - d->held_count) * row_bytes);
  d->held = grown;
  d->held_count = count;
  return OK;
}

static status take(void *self, int64_t receiver, int64_t sample, const double values[SAMPLE_VALUES], error *err) {
  displacement_log *d = self;
  if (d->is_off || d->column_of[receiver] == 0) return OK;
  const int64_t row = sample - d->file.rows;
  TRY(hold_rows(d, row + 1, err));
  memcpy(d->held + row * d->width + d->column_of[receiver], values + DISPLACEMENT, 2 * sizeof *values);
  d->taken[receiver] = sample + 1;
  return OK;
}

static void request(void *self, requests *all) { request_samples(all, false, (sample_sink){take, self}); }

static void files(const void *self, inventory *list) {
  (void)self;
  inventory_add(list, OUTPUT_DISPLACEMENTS);
}

static double bytes(const void *self, double share_left) {
  const displacement_log *d = self;
  return time_series_bytes(&d->file, share_left * (double)model_sample_count(d->model));
}

static status resume(void *self, solver *s, const checkpoint_header *from, error *err) {
  (void)s;
  (void)err;
  displacement_log *d = self;
  d->file.rows = samples_before(d->model->receivers.interval, from->tick, from->dt);
  d->is_off = time_series_check(&d->file, 0, &(error){""}) != OK;
  return OK;
}

static status start(void *self, int64_t tick, error *err) {
  (void)tick;
  const displacement_log *d = self;
  if (!d->is_off) return time_series_start(&d->file, err);
  if (comm_rank(d->file.ranks) == 0) remove(path_in(d->file.directory, d->file.name).text);
  return OK;
}

/* Of those that are held, the rows that all chosen receivers have filled. */
static int64_t whole_rows(const displacement_log *d) {
  int64_t least = INT64_MAX;
  for (int64_t i = 0; i < d->model->points.stations.count; i++) {
    if (d->column_of[i] != 0) least = min_int64(least, d->taken[i]);
  }
  return comm_reduce_integer(d->file.ranks, COMM_MIN, least) - d->file.rows;
}

static status flush(void *self, error *err) {
  displacement_log *d = self;
  const int64_t count = d->is_off ? 0 : whole_rows(d);
  if (count <= 0) return OK;
  TRY(comm_agree(d->file.ranks, hold_rows(d, count, err), err));
  comm_reduce_reals(d->file.ranks, COMM_SUM, d->held, count * d->width);
  for (int64_t row = 0; row < count; row++) d->held[row * d->width] = model_sample_time(d->model, d->file.rows + row);
  const status st = time_series_add(&d->file, count, d->held, err);
  d->held_count -= count;
  memmove(d->held, d->held + count * d->width, (size_t)(d->held_count * d->width) * sizeof *d->held);
  return st;
}

static double interval(const void *self) {
  return SAMPLES_BETWEEN_WRITES * ((const displacement_log *)self)->model->receivers.interval;
}

static status observe(void *self, solver *s, error *err) {
  (void)s;
  return flush(self, err);
}

static void destroy(void *self) {
  displacement_log *d = self;
  free(d->column_of);
  free(d->taken);
  free(d->held);
}

const observer displacements_observer = {
    .timer = "seismograms",
    .state_bytes = sizeof(displacement_log),
    .is_wanted = is_wanted,
    .create = create,
    .request = request,
    .files = files,
    .bytes = bytes,
    .resume = resume,
    .start = start,
    .interval = interval,
    .observe = observe,
    .flush = flush,
    .destroy = destroy,
};
