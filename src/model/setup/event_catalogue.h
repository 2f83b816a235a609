/* The events of a file that has `event: each`, every one of which is to have a run of its own. Nothing is collective.
 */
#pragma once

#include "points/events.h"
#include "points/source_format.h"
#include "yaml/tree.h"

typedef struct model model;

/* Successive records that share a name and an origin time are the parts of one event. */
typedef struct catalogue_event {
  const point_event *first;
  int64_t parts;
} catalogue_event;

typedef struct event_catalogue {
  const node *keys; /* Of its item of `sources`. */
  const char *path;
  source_format format;
  event_list records;
  bool is_in_degrees; /* It is settled for the whole file. */
  int64_t count;
  catalogue_event *events;
} event_catalogue;

/* The value `each` in a config's sources, or NULL. */
const node *config_each_event(const node *config);

/* The catalogue that a model's config names, or NULL. The model reads it, unless it or its basis has done so. */
status model_find_catalogue(const node *config, model *m, const event_catalogue **out, error *err);

/* Adds to the message about one event the lines of the later ones that are unfit too, so that one edit mends all. */
void event_catalogue_add_unfit(const event_catalogue *c, int64_t event,
                               bool (*is_unfit)(const void *context, int64_t event), const void *context, error *err);

/* An event's records, as a list of their own. Release it with events_free, after a failure too. */
status event_catalogue_copy(const event_catalogue *c, int64_t event, event_list *out, error *err);

/* What a file says of an event: its first record's time and place, and the sum of all their scalar moments. What is not
 * known is NAN. */
typedef struct event_facts {
  double origin_time, longitude, latitude, x, y, depth, moment;
} event_facts;

/* For the model that has read the catalogue. */
event_facts event_catalogue_describe(const model *m, int64_t event);

/* Of all that an event's records say. */
uint64_t event_catalogue_hash(const event_catalogue *c, int64_t event);

void event_catalogue_destroy(event_catalogue *c); /* Accepts NULL. */
