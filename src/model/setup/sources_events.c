/* Sources from a file of events: a CMTSOLUTION, a FORCESOLUTION, NDK or QuakeML. */
#include "setup/sources_list.h"

#include <math.h>
#include <string.h>

enum { FEWEST_SUBFAULTS = 4 };

static const double HIGHEST = 1e5, DEEPEST = 6.4e6; /* In m. */

static const char Z_HINT[] = "; its depth is taken in km, so if that is z in m, as with SPECFEM's "
                             "USE_SOURCES_RECEIVERS_Z, give 'depth_is_z: true'";

/* A step becomes a pulse whose half duration is this many periods of the frequency that the mesh resolves, where a
 * Gaussian's spectrum is then 2.4% of its peak. Before a low-pass it is so short that the filter alone shapes it. */
static const double STEP_PERIODS = 1, FILTERED_STEP_PERIODS = 1e-4;

static bool depth_is_z(const source_item *item) {
  const node *key = node_find(item->keys, "depth_is_z");
  return key != NULL && key->choice;
}

/* The Global CMT project's rule (Ekstrom and others, 2012). */
static double usual_half_duration(double moment) { return 1.05e-8 * cbrt(moment / DYNE_CM); }

/* Refuses a chosen event that is no source, and fills in what may be left out. */
static status complete_event(source_list *l, const source_item *item, point_event *e, bool *warned) {
  warnings *notes = &l->m->warnings;
  if (e->lack != NULL) {
    return fail_at(l->err, BAD_INPUT, item->path, e->line,
                   "event '%s' has no %s; ask the catalogue for its mechanism, or write the source out", e->name,
                   e->lack);
  }
  if (depth_is_z(item)) e->depth /= -1000;
  if (e->depth < -HIGHEST || e->depth > DEEPEST) {
    return fail_at(l->err, BAD_INPUT, item->path, e->line, "event '%s' is %g km deep, which is outside the Earth%s",
                   e->name, e->depth / 1000, item->format <= FORMAT_FORCES && !depth_is_z(item) ? Z_HINT : "");
  }
  const bool lacks_duration = isnan(e->half_duration);
  if (lacks_duration) e->half_duration = usual_half_duration(scalar_moment(e->moment));
  if (*warned) return OK;
  if (e->has_other_magnitude) {
    warn_with(notes, error_set, item->path, e->line, "event '%s' has no moment magnitude, so its %.2f is taken for Mw",
              e->name, magnitude_of_moment(scalar_moment(e->moment)));
  }
  if (lacks_duration && e->half_duration > config_number_or(item->keys, "least_half_duration", 0)) {
    warn_with(notes, error_set, item->path, e->line,
              "event '%s' has no duration, so it gets the half duration that is usual for its moment, %.3g s; for a "
              "smoother pulse give the source a 'least_half_duration' or a 'low_pass'",
              e->name, e->half_duration);
  }
  *warned = e->has_other_magnitude || lacks_duration;
  return OK;
}

/* Many double couples at about one time are the subfaults of a rupture. Shots and forces are not. */
static bool is_fault(const source_item *item) {
  static const double most_isotropic = 0.01;
  const event_list *list = &item->events;
  if (item->format == FORMAT_FORCES || list->count < FEWEST_SUBFAULTS) return false;
  bool shears = !sources_takes_all_events(item);
  for (const point_event *e = list->events; e < list->events + list->count; e++)
    shears &= fabs(e->moment[SXX] + e->moment[SYY] + e->moment[SZZ]) <= 3 * most_isotropic * scalar_moment(e->moment);
  return shears;
}

status sources_read_event_file(const char *path, source_format format, model *m, event_list *out, error *err) {
  if (format == FORMAT_NDK) return ndk_read(path, out, err);
  if (format == FORMAT_QUAKEML) return quakeml_read(path, out, err);
  const cmt_options options = {format == FORMAT_FORCES, !m->defaults.reads_external_pulses};
  return cmt_read(path, options, out, &m->warnings, err);
}

static status take_records(source_list *l, source_item *item) {
  if (item->catalogue != NULL) return event_catalogue_copy(item->catalogue, item->event, &item->events, l->err);
  TRY(sources_read_event_file(item->path, item->format, l->m, &item->events, l->err));
  return sources_choose_events(l, item);
}

static status read_events(source_list *l, source_item *item) {
  if (depth_is_z(item) && node_find(item->keys, "depth_below") != NULL)
    return refuse(l->err, node_find(item->keys, "depth_below"), "does not go with 'depth_is_z'; remove it");
  TRY(take_records(l, item));
  TRY(sources_read_externals(l, item));
  sources_apply_convention(l, item);
  const bool counts_from_zero = depth_is_z(item) || item->format == FORMAT_QUAKEML;
  const depth_datum below_ground = is_fault(item) ? DATUM_MEAN_GROUND : DATUM_GROUND;
  sources_set_datum(l, item, counts_from_zero ? DATUM_ZERO : below_ground);
  bool warned = false;
  for (int64_t i = 0; i < item->events.count; i++) {
    point_event *e = &item->events.events[i];
    item->origin_time = fmin(item->origin_time, e->origin_time);
    TRY(complete_event(l, item, e, &warned));
    TRY(sources_add_file_point(l, item, e->longitude, e->latitude, e->depth, sources_strength(e->moment, e->force)));
  }
  sources_settle_coordinates(l, item);
  return OK;
}

/* 0 for a step that only the mesh can shape. */
static double half_duration_of(const source_item *item, const point_event *e) {
  if (e->pulse == PULSE_RICKER || e->pulse == PULSE_SINE) return e->half_duration; /* It is none. */
  const double half = fmax(e->half_duration, config_number_or(item->keys, "least_half_duration", 0));
  return half == 0 && item->filter.frequency > 0 ? FILTERED_STEP_PERIODS / item->filter.frequency : half;
}

static status pulse_of_point(source_list *l, source_item *item, int64_t point, time_function *out, time_table **table) {
  (void)l;
  (void)table;
  const point_event *e = &item->events.events[point];
  *out = sources_event_shape(item, e, half_duration_of(item, e));
  return OK;
}

static double resolved_half_duration(source_list *l, const source_item *item, const point_event *e, bool *warned) {
  double half = half_duration_of(item, e);
  if (half == 0 && e->pulse != PULSE_EXTERNAL) {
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
  return half;
}

static const char *hint_for(const source_list *l, const source_item *item, const point_event *e,
                            const model_point *point) {
  const bounds *box = &l->m->whole.box;
  const bool fits_as_z = e->depth / 1000 >= box->low[2] && e->depth / 1000 <= box->high[2];
  const bool is_far = fabs(e->depth) > 2 * (box->high[2] - box->low[2]);
  if (item->format <= FORMAT_FORCES && !depth_is_z(item) && point->outcome == POINT_OUTSIDE && fits_as_z && is_far)
    return Z_HINT;
  if (item->catalogue != NULL && point->outcome == POINT_FOUND) return "; or take it out of the file";
  if (item->catalogue != NULL && l->m->projection == NULL && point->outcome == POINT_UNMAPPED) return "";
  if (item->catalogue != NULL) return "; take it out of the file, or make the mesh reach it";
  if (item->events.count == 1 || l->m->projection == NULL) return "";
  return "; to take one event of a catalogue, name it with 'event'";
}

status sources_check_event(const source_list *l, const source_item *item, int64_t event) {
  const point_event *e = &item->events.events[event];
  const model_point *point = &l->points[item->first_point + event];
  if (sources_check_point(l, point, e->moment) == OK) return OK;
  return fail_at(l->err, BAD_INPUT, item->path, e->line, "event '%s': %s%s", e->name, l->err->message,
                 hint_for(l, item, e, point));
}

static status make_events(source_list *l, source_item *item) {
  bool warned = false;
  int64_t in_fluid = 0;
  for (int64_t i = 0; i < item->events.count; i++) {
    const point_event *e = &item->events.events[i];
    const model_point *point = &l->points[item->first_point + i];
    TRY(sources_check_event(l, item, i));
    if (item->format == FORMAT_FORCES && point->in_fluid && in_fluid++ == 0) {
      warn_with(&l->m->warnings, error_set, item->path, e->line,
                "this force is in a fluid, where SPECFEM would drop its direction and make it a source of pressure; "
                "for that, write the source out with 'pressure'");
    }
    point_source source = {0};
    time_table *table = NULL;
    memcpy(source.moment, e->moment, sizeof source.moment);
    memcpy(source.force, e->force, sizeof source.force);
    if (sources_rock_of(l, point) != NULL) sources_turn(l, point, &source);
    TRY(sources_event_pulse(l, item, e, resolved_half_duration(l, item, e, &warned), &source.time_function, &table));
    l->starts[item->first_point + i] = source.time_function.center;
    TRY(sources_add(l, item, point, source, table, scalar_moment(e->moment)));
  }
  return OK;
}

const source_kind source_in_events = {read_events, pulse_of_point, make_events};
