/* Sources from a CMTSOLUTION. */
#include "model/sources_list.h"

#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* SPECFEM's exp(-(1.628 t / h)^2) mimics a triangle of half duration h. */
static const double SIGMA_PER_HALF_DURATION = 1 / (1.628 * M_SQRT2);

/* A step becomes a pulse whose half duration is this many periods of the frequency that the mesh resolves, where a
 * Gaussian's spectrum is then 2.4% of its peak. Before a low-pass it is so short that the filter alone shapes it. */
static const double STEP_PERIODS = 1, FILTERED_STEP_PERIODS = 1e-4;

/* A name is tried before a number, since names may be all digits. */
static status choose_event(const node *key, source_item *item, error *err) {
  cmt *list = &item->events;
  int64_t chosen = 0;
  double number = 0;
  while (chosen < list->count && strcasecmp(list->events[chosen].name, key->text) != 0) chosen++;
  if (chosen == list->count && text_number(key->text, &number) && number >= 1 && number <= (double)list->count &&
      number == floor(number))
    chosen = (int64_t)number - 1;
  if (chosen == list->count) {
    return refuse(err, key, "the file has no such event; give a name, as '%s', or a number from 1 to %" PRId64,
                  list->events[0].name, list->count);
  }
  list->events[0] = list->events[chosen];
  list->count = 1;
  return OK;
}

static status read_events(source_list *l, source_item *item) {
  status st = cmt_read(item->path, &item->events, &l->m->warnings, l->err);
  if (st == OK && node_find(item->keys, "event") != NULL)
    st = choose_event(node_find(item->keys, "event"), item, l->err);
  for (int64_t i = 0; i < item->events.count && st == OK; i++) {
    const cmt_event *e = &item->events.events[i];
    item->origin_time = fmin(item->origin_time, e->origin_time);
    st = sources_add_file_point(l, item, e->longitude, e->latitude, e->depth, scalar_moment(e->moment));
  }
  sources_settle_coordinates(l, item);
  return st;
}

/* 0 for a step that only the mesh can shape. */
static double half_duration_of(const source_item *item, const cmt_event *e) {
  const double half = fmax(e->half_duration, config_number_or(item->keys, "least_half_duration", 0));
  return half == 0 && item->filter.frequency > 0 ? FILTERED_STEP_PERIODS / item->filter.frequency : half;
}

static time_function pulse_with(const source_item *item, const cmt_event *e, double half) {
  const node *shape = node_find(item->keys, "shape");
  const bool triangle = shape != NULL && shape->choice == TIME_TRIANGLE;
  const double later = sources_time_after(e->origin_time, item->origin_time);
  return (time_function){.kind = triangle ? TIME_TRIANGLE : TIME_GAUSSIAN,
                         .center = later + e->shift,
                         .sigma = half * (triangle ? 1 : SIGMA_PER_HALF_DURATION)};
}

static status pulse_of_point(source_list *l, source_item *item, int64_t point, time_function *out, time_table **table) {
  (void)l, (void)table;
  *out = pulse_with(item, &item->events.events[point], half_duration_of(item, &item->events.events[point]));
  return OK;
}

static time_function pulse_of_event(source_list *l, const source_item *item, const cmt_event *e, bool *warned) {
  double half = half_duration_of(item, e);
  if (half == 0) {
    half = STEP_PERIODS / item->resolved;
    if (!*warned) {
      warn_with(
          &l->m->warnings, error_set, item->path, e->line,
          "a half duration of 0 is a step, which no mesh resolves; it is taken as %.4g s, for the cells there. To "
          "choose, give the source a 'least_half_duration' or a 'low_pass'",
          half);
    }
    *warned = true;
  }
  return pulse_with(item, e, half);
}

static status make_events(source_list *l, source_item *item) {
  status st = OK;
  bool warned = false;
  for (int64_t i = 0; i < item->events.count && st == OK; i++) {
    const cmt_event *e = &item->events.events[i];
    const model_point *point = &l->points[item->first_point + i];
    if (sources_check_point(l, point, e->moment) != OK) {
      const bool catalogue = item->events.count > 1 && l->m->projection != NULL;
      return fail_at(l->err, BAD_INPUT, item->path, e->line, "event '%s': %s%s", e->name, l->err->message,
                     catalogue ? "; to take one event of a catalogue, name it with 'event'" : "");
    }
    point_source source = {.time_function = pulse_of_event(l, item, e, &warned)};
    memcpy(source.moment, e->moment, sizeof source.moment);
    if (sources_rock_of(l, point) != NULL) sources_turn(l, point, &source);
    l->starts[item->first_point + i] = source.time_function.center;
    st = sources_add(l, item, point, source, NULL, scalar_moment(e->moment));
  }
  return st;
}

const source_kind source_in_cmt = {read_events, pulse_of_point, make_events};
