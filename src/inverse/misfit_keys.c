/* The windows, the filter and the weights. */
#include "inverse/misfit_parts.h"

#include <math.h>
#include <string.h>

static const node *keys_of(const misfit *f, const station *s) {
  return node_find(node_find(f->keys, "stations"), s->name);
}

double misfit_weight(const misfit *f, const station *s, const char *component) {
  const node *own = keys_of(f, s);
  return config_number_or(f->keys, "weight", 1) * config_number_or(node_find(f->keys, "weights"), component, 1) *
         config_number_or(own, "weight", 1) * config_number_or(node_find(own, "weights"), component, 1);
}

const node *misfit_windows(const misfit *f, const station *s) {
  const node *own = node_find(keys_of(f, s), "windows");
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

/* Collective. */
static status check_station(const misfit *f, const node *own, error *err) {
  const stations *list = &f->model->points.stations;
  bool found = false;
  for (int64_t i = 0; i < list->count && !found; i++) found = strcmp(list->items[i].name, own->key) == 0;
  if (comm_reduce_integer(f->model->problem.ranks, COMM_MAX, found))
    return check_windows(f, node_find(own, "windows"), err);
  return refuse(err, own, "no receiver has this name; write it as in as_run/stations.csv");
}

status misfit_read_keys(misfit *f, error *err) {
  const node *listed = node_find(f->keys, "stations");
  const node *windows = node_find(f->keys, "windows");
  f->has_travel_times = node_find(f->keys, "misfit")->choice;
  f->motion = (quantity)node_find(f->keys, "motion")->choice;
  f->taper = config_number(f->keys, "taper");
  if (windows == NULL && 2 * f->taper > f->model->problem.end_time)
    return refuse(err, node_find(f->keys, "taper"), "is over half of end_time; give it in s");
  status st = read_band(f, err);
  if (st == OK) st = check_windows(f, windows, err);
  for (const node *own = listed != NULL ? listed->first : NULL; own != NULL && st == OK; own = own->next)
    st = check_station(f, own, err);
  return st;
}
