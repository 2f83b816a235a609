/* Chooses which of the data are compared with what, and brings them to the receivers' times. */
#include "inverse/misfit_parts.h"

#include "base/alloc.h"
#include "inverse/conversion.h"
#include "inverse/data_folder.h"
#include "setup/mechanism.h"
#include "text/path.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double ROUNDED_ANGLE = 1e-6; /* What single precision leaves of a right angle, in radians. */
static const double MOST_OVERLAP = 0.5;   /* The cosine between two components of a station. */
static const double LEAST_SHARE = 0.6;    /* Of an axis, squared, that the components must record. */

/* What gets one warning for all the stations that have it. */
typedef enum concern {
  NO_STATION,
  NO_COMPONENT,
  SHORT_TRACE,
  UNSAID_QUANTITY,
  OTHER_QUANTITY,
  UNSAID_FILTER,
  UNSAID_OWN_FILTER,
  IN_MOTION,
  DELAYED,
  CONCERNS
} concern;

static const char *const concern_texts[CONCERNS] = {
    [NO_STATION] = "no data, and no part in the gradient",
    [NO_COMPONENT] = "fewer components than are compared; the others have no part in the gradient",
    [SHORT_TRACE] = "data that do not span all the time that counts; the rest has no part in the gradient",
    [UNSAID_QUANTITY] = "SAC files that do not say what they hold, and are taken for velocity; set "
                        "adjoint.data_quantity to displacement, velocity or acceleration",
    [OTHER_QUANTITY] = "files that say that they hold another quantity than adjoint.data_quantity, and are taken at "
                       "their word; to change that, correct their column's name or their idep",
    [UNSAID_FILTER] = "data that are given the sources' low_pass; set adjoint.data_filtered to false, or to true if "
                      "they have had it already",
    [UNSAID_OWN_FILTER] = "a run's records, which are taken to have had the sources' low_pass already; set "
                          "adjoint.data_filtered to true, or to false if that run had none",
    [IN_MOTION] = "records that do not start from rest, so their integral has an unknown offset; give records "
                  "that start before the first arrival",
    [DELAYED] = "the records of a stored run that delayed its sources, so that delay is taken off their times"};

/* The stations that have one concern, and the first of them. */
typedef struct affected {
  int64_t count, index;
} affected;

typedef struct loader {
  misfit *f;
  data_folder *files;
  conversion conversion;
  const station *station;
  comparison *out;
  bool has_concern[CONCERNS]; /* The present station. */
  affected affected[CONCERNS];
  error *err;
} loader;

static bool compares_pressure(const loader *l) {
  return l->station->in_fluid && node_find(l->f->keys, "in_fluid")->choice;
}

static status check_span(loader *l, const observed *o, const channel *c) {
  const misfit *f = l->f;
  const node *windows = misfit_windows(f, l->out);
  bool overlaps = false;
  for (int64_t i = 0; i < f->sample_count; i++) {
    if (!f->has_sources && misfit_window_at(f, windows, (double)i * c->data.interval) == 0) continue;
    const bool inside = i >= c->first && i < c->first + c->data.count;
    overlaps |= inside;
    l->has_concern[SHORT_TRACE] |= !inside && !f->has_sources && i >= f->model->clock.lead_samples;
  }
  if (overlaps && c->data.count > 1) return OK;
  const samples *s = &o->samples;
  const double start = clock_time(&f->model->clock, s->start);
  return fail_at(l->err, BAD_INPUT, data_folder_path(l->files), 0,
                 "%s lasts from t = %.7g to %.7g s, which misses the run or the station's windows; check its start "
                 "time against the sources' origin_time",
                 o->file, start, start + (double)(s->count - 1) * s->interval);
}

static status at_file(const loader *l, const observed *o, status st) {
  if (st != BAD_INPUT) return st;
  return fail_at(l->err, st, path_in(data_folder_path(l->files), o->file).text, 0, "%s", l->err->message);
}

static bool is_displaced(const loader *l, const observed *o) {
  return o->column == VX && l->f->motion == QUANTITY_DISPLACEMENT;
}

static status resample_converted(loader *l, const observed *o, const samples *to) {
  const node *asked = l->conversion.quantity;
  samples converted = {0};
  conversion_notes notes = {0};
  status st = at_file(l, o, conversion_apply(&l->conversion, o, &converted, &notes, l->err));
  if (st == OK) resample(&converted, to);
  free(converted.values);
  /* At the receivers' times, so that it is done to the data just as to the synthetic. */
  if (st == OK && is_displaced(l, o) && o->quantity != QUANTITY_DISPLACEMENT) st = integrate(to, l->err);
  l->f->traces_of[o->quantity]++;
  l->f->filtered_count += notes.is_filtered;
  l->has_concern[UNSAID_QUANTITY] |= o->says == SAYS_NOTHING && asked == NULL;
  l->has_concern[OTHER_QUANTITY] |= o->column == VX && asked != NULL && (int)o->quantity != asked->choice;
  l->has_concern[o->is_simulated ? UNSAID_OWN_FILTER : UNSAID_FILTER] |= notes.is_filter_assumed;
  l->has_concern[IN_MOTION] |= notes.starts_in_motion;
  return st;
}

/* The trace is `of` times the unknowns. */
static status add_channel(loader *l, const observed *o, const double of[COMPONENTS], double weight) {
  const double interval = l->f->model->receivers.interval;
  channel *c = &l->out->channels[l->out->count++];
  memcpy(c->of, of, sizeof c->of);
  c->weight = weight;
  c->is_displacement = is_displaced(l, o);
  const int64_t count = resample_span(&o->samples, interval, l->f->sample_count, &c->first);
  c->data = (samples){(double)c->first * interval, interval, count, alloc_array(count, sizeof(double))};
  if (c->data.values == NULL) return fail_memory(l->err);
  TRY(check_span(l, o, c));
  if (!l->f->has_sources) return resample_converted(l, o, &c->data);
  resample(&o->samples, &c->data);
  return OK;
}

/* False if the trace is no weighted sum of the unknowns. */
static bool meaning_of(const observed *o, const station *s, double of[COMPONENTS]) {
  memset(of, 0, COMPONENTS * sizeof *of);
  if (o->column == PRESSURE) of[SXX] = of[SYY] = of[SZZ] = -1.0 / 3;
  if (o->column < VX) of[o->column] = 1;
  if (o->column != VX) return o->column == PRESSURE || o->column < VX;
  double *v = &of[VX], squares = 0;
  memcpy(v, o->direction, sizeof o->direction);
  if (o->geographic && !isnan(s->convergence)) vector_turn(s->convergence, v);
  for (int d = 0; d < 3; d++) {
    if (fabs(v[d]) < ROUNDED_ANGLE) v[d] = 0;
    squares += v[d] * v[d];
  }
  for (int d = 0; d < 3; d++) v[d] /= sqrt(squares);
  return true;
}

static bool are_same_component(const loader *l, const observed *a, const observed *b) {
  double x[COMPONENTS], y[COMPONENTS];
  if (a->column != b->column || !meaning_of(a, l->station, x) || !meaning_of(b, l->station, y)) return false;
  return a->column != VX || fabs(x[VX] * y[VX] + x[VY] * y[VY] + x[VZ] * y[VZ]) >= MOST_OVERLAP;
}

/* The lowest is taken: the key's quantity, or else that of the misfit, or else velocity, displacement and acceleration
 * in this order. */
static int preference(const loader *l, const observed *o) {
  const node *asked = l->conversion.quantity;
  if (asked != NULL && (int)o->quantity == asked->choice) return -1;
  return o->quantity == l->f->motion ? 0 : (int)o->quantity;
}

/* Keeps one quantity of each component. */
static status choose_motions(const loader *l, observed_list *list) {
  for (observed *o = list->items; o < list->items + list->count; o++)
    TRY(at_file(l, o, conversion_settle_quantity(&l->conversion, o, l->err)));
  for (int i = list->count - 1; i >= 0; i--) {
    observed *a = &list->items[i];
    bool has_better = false;
    for (const observed *b = list->items; b < list->items + list->count; b++)
      has_better |= preference(l, b) < preference(l, a) && are_same_component(l, a, b);
    if (has_better) observed_remove(list, a);
  }
  return OK;
}

static status check_distinct(const loader *l, const observed_list *list) {
  for (const observed *a = list->items; a < list->items + list->count; a++) {
    for (const observed *b = list->items; b < a; b++) {
      if (a->quantity != b->quantity || !are_same_component(l, a, b)) continue;
      return fail_at(l->err, BAD_INPUT, data_folder_path(l->files), 0,
                     "%s and %s record much the same component of station '%s'; keep one, or correct cmpaz and cmpinc",
                     b->file, a->file, l->station->name);
    }
  }
  return OK;
}

/* `component` is NULL if the station has no data at all. */
static status report_missing(loader *l, const char *component) {
  l->has_concern[component == NULL ? NO_STATION : NO_COMPONENT] = true;
  if (l->f->has_sources || node_find(l->f->keys, "missing")->choice) return OK;
  return fail_at(l->err, BAD_INPUT, data_folder_path(l->files), 0,
                 "has no %s for station '%s'; add a CSV or SAC file, give it a weight of 0 under adjoint.stations, or "
                 "set adjoint.missing to skip",
                 component != NULL ? component : "data", l->station->name);
}

static status add_sources(loader *l, const observed_list *list) {
  status st = OK;
  for (const observed *o = list->items; o < list->items + list->count && st == OK; o++) {
    double of[COMPONENTS];
    st = meaning_of(o, l->station, of) && (o->column != VX || o->quantity == QUANTITY_VELOCITY)
             ? add_channel(l, o, of, 1)
             : fail_at(l->err, BAD_INPUT, data_folder_path(l->files), 0,
                       "%s has %s, and an adjoint source is for a velocity, a stress or the pressure; remove it",
                       o->file, quantity_table[o->quantity].name);
  }
  return st;
}

/* In a fluid, sxx is minus the pressure. */
static status add_pressure(loader *l, const observed_list *list) {
  const observed *best = NULL;
  for (const observed *o = list->items; o < list->items + list->count; o++) {
    if (o->column == PRESSURE || (o->column == SXX && best == NULL)) best = o;
  }
  if (best == NULL) return report_missing(l, "pressure");
  const double of[COMPONENTS] = {[SXX] = best->column == PRESSURE ? -1 : 1};
  return add_channel(l, best, of, misfit_weight(l->f, l->out, "p"));
}

static status add_velocities(loader *l, const observed_list *list) {
  double weights[3], recorded[3] = {0};
  for (int d = 0; d < 3; d++) weights[d] = misfit_weight(l->f, l->out, column_names[VX + d]);
  status st = OK;
  for (const observed *o = list->items; o < list->items + list->count && st == OK; o++) {
    double of[COMPONENTS], weight = 0;
    if (o->column != VX || !meaning_of(o, l->station, of)) continue;
    for (int d = 0; d < 3; d++) {
      recorded[d] += of[VX + d] * of[VX + d];
      weight += weights[d] * of[VX + d] * of[VX + d];
    }
    if (weight > 0) st = add_channel(l, o, of, weight);
  }
  for (int d = 0; d < 3 && st == OK; d++) {
    if (weights[d] > 0 && recorded[d] < LEAST_SHARE) st = report_missing(l, column_names[VX + d]);
  }
  return st;
}

static bool is_wanted(const loader *l) {
  if (l->f->has_sources) return true;
  if (compares_pressure(l)) return misfit_weight(l->f, l->out, "p") > 0;
  double sum = 0;
  for (int column = VX; column <= VZ; column++) sum += misfit_weight(l->f, l->out, column_names[column]);
  return sum > 0;
}

static status add_channels(loader *l, observed_list *list) {
  if (list->count == 0) return report_missing(l, NULL);
  l->out->channels = alloc_array(list->count, sizeof *l->out->channels);
  if (l->out->channels == NULL) return fail_memory(l->err);
  if (!l->f->has_sources && !compares_pressure(l)) TRY(choose_motions(l, list));
  TRY(check_distinct(l, list));
  if (l->f->has_sources) return add_sources(l, list);
  return compares_pressure(l) ? add_pressure(l, list) : add_velocities(l, list);
}

static status load_station(loader *l) {
  observed_list list = {0};
  const bool wanted = is_wanted(l);
  memset(l->has_concern, 0, sizeof l->has_concern);
  model_event event = l->f->model->points.event; /* Files count from t = 0, and the misfit on the solver's clock. */
  event.origin_at = clock_time(&l->f->model->clock, event.origin_at);
  status st = data_folder_read(l->files, l->station, &event, wanted ? &list : NULL, l->err);
  for (observed *o = list.items; o < list.items + list.count; o++) {
    const double delay = conversion_delay_of(&l->conversion, o);
    o->samples.start += l->f->model->clock.lead - delay;
    l->has_concern[DELAYED] |= delay > 0;
  }
  if (st == OK && wanted) st = add_channels(l, &list);
  observed_free(&list);
  for (concern d = 0; d < CONCERNS; d++) {
    if (l->has_concern[d] && l->affected[d].count++ == 0) l->affected[d].index = l->station->index;
  }
  l->f->station_count += l->out->count > 0;
  l->f->trace_count += l->out->count;
  return st;
}

/* Collective. */
static void warn_of(const loader *l, concern d) {
  model *m = l->f->model;
  const comm *ranks = m->problem.ranks;
  const affected *own = &l->affected[d];
  const int64_t count = comm_reduce_integer(ranks, COMM_SUM, own->count);
  if (count == 0) return;
  const int64_t first = comm_reduce_integer(ranks, COMM_MIN, own->count > 0 ? own->index : INT64_MAX);
  char name[MAX_STATION_NAME + 1] = "";
  for (const station *s = m->points.stations.items; s < m->points.stations.items + m->points.stations.count; s++) {
    if (s->index == first) snprintf(name, sizeof name, "%s", s->name);
  }
  comm_broadcast(ranks, (int)comm_reduce_integer(ranks, COMM_MAX, name[0] != '\0' ? comm_rank(ranks) : 0), name,
                 sizeof name);
  char others[64] = " has";
  if (count > 1) snprintf(others, sizeof others, " and %" PRId64 " more have", count - 1);
  warn_with(&m->warnings, error_set, data_folder_path(l->files), 0, "station '%s'%s %s", name, others,
            concern_texts[d]);
}

/* Collective. */
static status sum_up(const loader *l) {
  misfit *f = l->f;
  const char *folder = data_folder_path(l->files);
  const char *example = "";
  f->station_count = comm_reduce_integer(f->model->problem.ranks, COMM_SUM, f->station_count);
  f->trace_count = comm_reduce_integer(f->model->problem.ranks, COMM_SUM, f->trace_count);
  if (f->trace_count == 0) {
    return fail_at(l->err, BAD_INPUT, folder, 0,
                   "has no trace for any receiver with a weight; name the files NAME.csv, or set kstnm in SAC files");
  }
  comm_reduce_integers(f->model->problem.ranks, COMM_SUM, f->traces_of, QUANTITIES);
  f->filtered_count = comm_reduce_integer(f->model->problem.ranks, COMM_SUM, f->filtered_count);
  for (concern d = 0; d < CONCERNS; d++) warn_of(l, d);
  const int64_t unclaimed = data_folder_unclaimed(l->files, &example);
  if (unclaimed > 0) {
    warn_with(&f->model->warnings, error_set, folder, 0, "%" PRId64 " file(s), such as %s, belong to no receiver",
              unclaimed, example);
  }
  return comm_agree(f->model->problem.ranks, model_add_input(f->model, folder, l->err), l->err);
}

status misfit_load_data(misfit *f, const char *directory, error *err) {
  const comm *ranks = f->model->problem.ranks;
  const stations *list = &f->model->points.stations;
  loader l = {.f = f, .err = err};
  status st = data_folder_open(ranks, directory, &l.files, err);
  if (st == OK)
    l.conversion = conversion_create(f->model, f->keys, f->motion == QUANTITY_DISPLACEMENT, data_folder_path(l.files));
  for (int64_t r = 0; r < list->count && st == OK; r++) {
    l.station = &list->items[r];
    l.out = &f->comparisons[r];
    st = load_station(&l);
  }
  st = comm_agree(ranks, st, err);
  if (st == OK) st = sum_up(&l);
  data_folder_close(l.files);
  return st;
}
