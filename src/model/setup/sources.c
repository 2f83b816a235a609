/* The key `sources`. */
#include "setup/points_draft.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "physics/material.h"
#include "text/utc.h"

#include <math.h>
#include <stdlib.h>

static const double NOTABLE_SHEAR = 1e-6; /* The share of a tensor that may be shear in a fluid. */

/* An impulse radiates about as a moment does that is this speed, in m/s, times as large. */
static const double LEVER = 3000;

double sources_strength(const double moment[STRESSES], const double force[3]) {
  return scalar_moment(moment) + LEVER * vector_length(force);
}

static bool has_shear(const double moment[STRESSES]) {
  const double mean = (moment[SXX] + moment[SYY] + moment[SZZ]) / 3;
  bool shear = false;
  for (int k = 0; k < STRESSES; k++) shear |= fabs(moment[k] - (k <= SZZ ? mean : 0)) > NOTABLE_SHEAR * fabs(mean);
  return shear;
}

/* A source that is given by its height is meant to be above the ground, unless it is one that a fluid cannot take. */
static bool prefers_fluid(const source_list *l, const source_item *item) {
  const node *side = node_find(item->keys, "side");
  if (side != NULL) return side->choice;
  return l->m->defaults.height_is_in_fluid && node_find(item->keys, "height") != NULL &&
         !has_shear(item->written.moment);
}

status sources_add_point(source_list *l, const source_item *item, given_place given, double strength) {
  model_point *points = alloc_grow(l->points, &l->point_capacity, l->point_count + 1, sizeof *points);
  if (points == NULL) return fail_memory(l->err);
  l->points = points;
  points[l->point_count++] =
      (model_point){.given = given, .prefers_fluid = prefers_fluid(l, item), .strength = strength};
  return OK;
}

status sources_add_file_point(source_list *l, const source_item *item, double longitude, double latitude, double depth,
                              double strength) {
  const bool below_ground = item->datum != DATUM_ZERO;
  const given_place given = {{longitude, latitude, below_ground ? depth : 0 - depth}, true, below_ground};
  return sources_add_point(l, item, given, strength);
}

void sources_settle_coordinates(source_list *l, const source_item *item) {
  const node *key = node_find(item->keys, "coordinates");
  const coordinate_kind asked = key != NULL ? (coordinate_kind)key->choice : COORDINATES_AUTO;
  bool degrees = item->catalogue != NULL ? item->catalogue->is_in_degrees : asked != COORDINATES_METRES;
  for (int64_t i = item->first_point; i < l->point_count && asked == COORDINATES_AUTO; i++)
    degrees &= !beyond_degrees(l->points[i].given.at[0], l->points[i].given.at[1]);
  for (int64_t i = item->first_point; i < l->point_count; i++) l->points[i].given.in_degrees = degrees;
}

status sources_check_point(const source_list *l, const model_point *point, const double moment[STRESSES]) {
  TRY(model_check_inside(l->m, point, l->err));
  if (!point->in_fluid || !has_shear(moment)) return OK;
  return fail(l->err, BAD_INPUT,
              "is in a fluid (group %d), which takes no shear; move the source into a solid, or give it equal xx, yy "
              "and zz and nothing else",
              point->group);
}

static status choose_kind(source_list *l, source_item *item) {
  const node *file = node_find(item->keys, "file");
  item->kind = &source_in_config;
  if (file == NULL) return OK;
  if (item->catalogue != NULL) {
    item->path = item->catalogue->path;
    item->format = item->catalogue->format;
  } else {
    TRY(model_input(l->m, file, &item->path, l->err));
    TRY(source_format_of(item->path, &item->format, l->err));
  }
  item->kind = item->format >= FORMAT_SRF ? &source_in_fault : &source_in_events;
  return OK;
}

/* The table of keys has those of all kinds of item. */
static status check_keys(const source_item *item, error *err) {
  enum {
    CONFIG = 1 << FORMAT_NONE,
    CMT = 1 << FORMAT_CMT,
    FORCES = 1 << FORMAT_FORCES,
    SRF = 1 << FORMAT_SRF,
    FSP = 1 << FORMAT_FSP,
    PARAM = 1 << FORMAT_PARAM,
    TENSORS = CMT | 1 << FORMAT_NDK | 1 << FORMAT_QUAKEML,
    FILES = TENSORS | FORCES | SRF | FSP | PARAM
  };
  static const struct {
    const char *key;
    int kinds;
  } uses[] = {{"side", CONFIG | FILES},
              {"time_function", CONFIG | FILES},
              {"delay", CONFIG | FILES},
              {"origin_time", CONFIG | FORCES | SRF | FSP | PARAM},
              {"file", FILES},
              {"coordinates", FILES},
              {"depth_below", FILES},
              {"depth_is_z", CMT | FORCES},
              {"interval", CMT | FORCES},
              {"event", TENSORS | FORCES},
              {"shape", TENSORS},
              {"least_half_duration", TENSORS | FORCES},
              {"convention", CMT},
              {"rupture_speed", FSP},
              {"rise_time", FSP | PARAM}};
  const int kind = 1 << item->format;
  for (const node *n = item->keys->first; n != NULL; n = n->next) {
    int kinds = CONFIG;
    for (int i = 0; i < COUNT_OF(uses); i++)
      if (n == node_find(item->keys, uses[i].key)) kinds = uses[i].kinds;
    if (kinds & kind) continue;
    return refuse(err, n, "does not apply to %s; remove it", source_format_name(item->format));
  }
  const node *pulse = sources_find_pulse(item->keys);
  if (kind == CONFIG || pulse == NULL) return OK;
  return refuse(err, pulse, "the file has its own time functions; give only 'low_pass' here");
}

static status read_item(source_list *l, source_item *item) {
  const node *origin = node_find(item->keys, "origin_time");
  item->origin_time = NAN;
  if (origin != NULL && !utc_of_text(origin->text, &item->origin_time))
    return refuse(l->err, origin, "found '%.60s'; give a date and a time in UTC, as 2018-07-16T17:26:02.9",
                  origin->text);
  item->filter = sources_read_filter(item->keys);
  item->first_point = l->point_count;
  TRY(choose_kind(l, item));
  TRY(check_keys(item, l->err));
  TRY(item->kind->read(l, item));
  item->point_count = l->point_count - item->first_point;
  item->may_delay = (item->path != NULL || item->filter.frequency > 0) && node_find(item->keys, "delay") == NULL;
  return OK;
}

status sources_read(const node *config, source_list *l) {
  const node *list = node_find(config, "sources");
  l->m->points.event =
      (model_event){.magnitude = NAN, .origin_time = NAN, .longitude = NAN, .latitude = NAN, .depth = NAN};
  l->m->points.event.filter = model_common_filter(config);
  const event_catalogue *catalogue = NULL;
  TRY(model_find_catalogue(config, l->m, &catalogue, l->err));
  const bool has_all_events = catalogue != NULL && l->m->sharing.basis == NULL;
  const int64_t count = has_all_events ? catalogue->count : list->count;
  l->items = alloc_array(count, sizeof *l->items);
  if (l->items == NULL) return fail_memory(l->err);
  for (const node *keys = list->first; l->item_count < count; keys = has_all_events ? keys : keys->next) {
    source_item *item = &l->items[l->item_count];
    *item = (source_item){.keys = keys, .catalogue = catalogue, .event = l->m->sharing.event + l->item_count++};
    TRY(read_item(l, item));
  }
  sources_align_origins(l);
  return sources_find_band(l);
}

status sources_locate(const model_finder *finder, source_list *l) {
  TRY(model_locate(l->m, finder, l->points, l->point_count, l->err));
  for (source_item *item = l->items; item < l->items + l->item_count; item++)
    if (item->datum == DATUM_MEAN_GROUND) TRY(sources_keep_plane(finder, l, item));
  return l->m->sources.on_time ? sources_spread(finder, l) : OK;
}

void sources_list_free(source_list *l) {
  for (int64_t i = 0; i < l->item_count; i++) {
    fault_free(&l->items[i].fault);
    events_free(&l->items[i].events);
    free(l->items[i].table);
  }
  free(l->items);
  free(l->points);
  free(l->spreads);
  free(l->starts);
}
