/* The windows, the filter and the weights. */
#include "inverse/misfit_parts.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double misfit_weight(const misfit *f, const comparison *with, const char *component) {
  return config_number_or(f->keys, "weight", 1) * config_number_or(node_find(f->keys, "weights"), component, 1) *
         config_number_or(with->keys, "weight", 1) * config_number_or(node_find(with->keys, "weights"), component, 1);
}

const node *misfit_windows(const misfit *f, const comparison *with) {
  const node *own = node_find(with->keys, "windows");
  return own != NULL ? own : node_find(f->keys, "windows");
}

void misfit_span_of(const misfit *f, const node *window, double span[2]) {
  span[0] = window != NULL ? window->first->number : clock_time(&f->model->clock, 0);
  span[1] = window != NULL ? window->last->number : f->model->clock.end_time;
}

double misfit_span_at(const misfit *f, const double span[2], double time) {
  return window_at(span, f->taper, clock_time(&f->model->clock, time));
}

double misfit_window_at(const misfit *f, const node *windows, double time) {
  if (windows == NULL) return window_at((const double[]){0, f->model->problem.end_time}, f->taper, time);
  double most = 0;
  for (const node *w = windows->first; w != NULL; w = w->next)
    most = fmax(most, misfit_span_at(f, (const double[]){w->first->number, w->last->number}, time));
  return most;
}

static status check_windows(const misfit *f, const node *windows, error *err) {
  if (windows == NULL) return OK;
  if (windows->count == 0) return refuse(err, windows, "the list is empty; give a window, or remove the key");
  const double end_time = f->model->clock.end_time;
  for (const node *w = windows->first; w != NULL; w = w->next) {
    const double start = w->first->number;
    const double end = w->last->number;
    if (end - start < f->model->receivers.interval * (1 - 1e-9))
      return refuse(err, w, "give [start, end], at least one receivers.interval apart");
    if (start >= end_time) return refuse(err, w, "starts after end_time, %g s; run longer", end_time);
    if (2 * f->taper > (end - start) * (1 + 1e-9))
      return refuse(err, w, "is shorter than its two tapers of %g s; lengthen it, or shorten them", f->taper);
  }
  return OK;
}

static status read_band(misfit *f, error *err) {
  const node *band = node_find(f->keys, "band");
  if (band == NULL) return OK;
  const double nyquist = 0.5 / f->model->receivers.interval;
  f->filter = (band_pass){band->first->number, band->last->number, (int)config_number(f->keys, "band_order")};
  if (f->filter.low >= f->filter.high) return refuse(err, band, "give two different frequencies, the lower one first");
  if (f->filter.high < nyquist) return OK;
  return refuse(err, band, "must end below the receivers' Nyquist frequency, %g Hz; shorten receivers.interval",
                nyquist);
}

/* One entry of `stations`, and its place in that map. */
typedef struct listed_station {
  const char *name;
  const node *keys;
  int64_t place;
} listed_station;

static int by_name(const void *a, const void *b) {
  return strcmp(((const listed_station *)a)->name, ((const listed_station *)b)->name);
}

/* Gives this rank's receivers their keys, and marks those entries as found. */
static status match_stations(misfit *f, const node *listed, int64_t *found, error *err) {
  listed_station *sorted = alloc_array(listed->count, sizeof *sorted);
  if (sorted == NULL) return fail_memory(err);
  int64_t count = 0;
  for (const node *own = listed->first; own != NULL; own = own->next, count++)
    sorted[count] = (listed_station){own->key, own, count};
  qsort(sorted, (size_t)count, sizeof *sorted, by_name);
  const stations *list = &f->model->points.stations;
  for (int64_t r = 0; r < list->count; r++) {
    const listed_station *match =
        bsearch(&(listed_station){.name = list->items[r].name}, sorted, (size_t)count, sizeof *sorted, by_name);
    if (match == NULL) continue;
    f->comparisons[r].keys = match->keys;
    found[match->place] = true;
  }
  free(sorted);
  return OK;
}

/* Collective. */
static status read_stations(misfit *f, const node *listed, error *err) {
  const comm *ranks = f->model->problem.ranks;
  int64_t *found = alloc_array(listed->count, sizeof *found), place = 0;
  status st = comm_agree(ranks, found != NULL ? match_stations(f, listed, found, err) : fail_memory(err), err);
  if (st == OK) comm_reduce_integers(ranks, COMM_MAX, found, listed->count);
  for (const node *own = listed->first; own != NULL && st == OK; own = own->next) {
    st = found[place++] ? check_windows(f, node_find(own, "windows"), err)
                        : refuse(err, own, "no receiver has this name; write it as in as_run/stations.csv");
  }
  free(found);
  return st;
}

status misfit_read_keys(misfit *f, error *err) {
  const node *listed = node_find(f->keys, "stations");
  const node *windows = node_find(f->keys, "windows");
  f->has_travel_times = node_find(f->keys, "misfit")->choice;
  f->motion = (quantity)node_find(f->keys, "motion")->choice;
  f->taper = config_number(f->keys, "taper");
  if (windows == NULL && 2 * f->taper > f->model->problem.end_time)
    return refuse(err, node_find(f->keys, "taper"), "is over half of end_time; give it in s");
  TRY(read_band(f, err));
  TRY(check_windows(f, windows, err));
  return listed != NULL ? read_stations(f, listed, err) : OK;
}
