#include "setup/event_catalogue.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "setup/basis.h"
#include "setup/sources_list.h"
#include "text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

const node *config_each_event(const node *config) {
  for (const node *keys = node_find(config, "sources")->first; keys != NULL; keys = keys->next) {
    const node *event = node_find(keys, "event");
    if (event != NULL && strcasecmp(event->text, "each") == 0) return event;
  }
  return NULL;
}

static bool are_parts_of_one(const point_event *a, const point_event *b) {
  const bool share_time = a->origin_time == b->origin_time || (isnan(a->origin_time) && isnan(b->origin_time));
  return share_time && a->name[0] != '\0' && strcmp(a->name, b->name) == 0;
}

/* Catalogues that were fetched in pages and joined have some events twice. */
static bool is_repeat(const point_event *a, const point_event *b) {
  bool same =
      a->shift == b->shift && a->longitude == b->longitude && a->latitude == b->latitude && a->depth == b->depth;
  for (int k = 0; k < STRESSES; k++) same &= a->moment[k] == b->moment[k];
  for (int d = 0; d < 3; d++) same &= a->force[d] == b->force[d];
  return same && are_parts_of_one(a, b);
}

void event_catalogue_add_unfit(const event_catalogue *c, int64_t event,
                               bool (*is_unfit)(const void *context, int64_t event), const void *context, error *err) {
  enum { MOST_LINES = 30 };
  char lines[MOST_LINES * 12] = "";
  int64_t count = 0;
  for (int64_t i = event + 1; i < c->count; i++) {
    if (is_unfit(context, i) && count++ < MOST_LINES)
      text_append(lines, sizeof lines, "%s%" PRId64, count > 1 ? ", " : "", c->events[i].first->line);
  }
  if (count == 0) return;
  text_append(err->message, sizeof err->message, ". So it is with %" PRId64 " more, at line%s %s%s", count,
              count > 1 ? "s" : "", lines, count > MOST_LINES ? ", ..." : "");
}

static bool is_no_source(const void *catalogue, int64_t event) {
  return ((const event_catalogue *)catalogue)->events[event].first->lack != NULL;
}

static status check_records(const event_catalogue *c, error *err) {
  for (int64_t i = 0; i < c->count; i++) {
    const point_event *first = c->events[i].first;
    if (is_no_source(c, i)) {
      error_set(err, c->path, first->line, "event '%s' has no %s; take it out of the file", first->name, first->lack);
      event_catalogue_add_unfit(c, i, is_no_source, c, err);
      return BAD_INPUT;
    }
    for (const point_event *e = first + 1; e < first + c->events[i].parts; e++) {
      if (!is_repeat(e - 1, e)) continue;
      return fail_at(err, BAD_INPUT, c->path, e->line,
                     "event '%s' repeats the record before it, which would double its moment; remove one", e->name);
    }
  }
  return OK;
}

static status list_events(const node *each, event_catalogue *c, error *err) {
  const event_list *all = &c->records;
  c->events = alloc_array(all->count, sizeof *c->events);
  if (c->events == NULL) return fail_memory(err);
  for (const point_event *e = all->events; e < all->events + all->count; e++) {
    if (e == all->events || !are_parts_of_one(e - 1, e)) c->events[c->count++].first = e;
    c->events[c->count - 1].parts++;
  }
  TRY(check_records(c, err));
  if (c->count > 1 || all->count == 1) return OK;
  return refuse(err, each,
                "the file's %" PRId64 " records share a name and an origin time, so they are the parts of one event; "
                "give each its own name, or remove the key to run them together",
                all->count);
}

static status read_catalogue(const node *each, model *m, event_catalogue *c, error *err) {
  c->keys = each->parent;
  const node *file = node_find(c->keys, "file");
  if (file == NULL) return refuse(err, each, "is for a file of events; give 'file', or remove the key");
  if (c->keys->parent->count > 1)
    return refuse(err, each, "a catalogue must be the only item of 'sources'; remove the others");
  TRY(model_input(m, file, &c->path, err));
  TRY(source_format_of(c->path, &c->format, err));
  if (c->format >= FORMAT_SRF)
    return refuse(err, each, "does not apply to %s; remove it", source_format_name(c->format));
  TRY(sources_read_event_file(c->path, c->format, m, &c->records, err));
  const node *key = node_find(c->keys, "coordinates");
  const coordinate_kind asked = key != NULL ? (coordinate_kind)key->choice : COORDINATES_AUTO;
  c->is_in_degrees = asked != COORDINATES_METRES;
  for (int64_t i = 0; i < c->records.count && asked == COORDINATES_AUTO; i++)
    c->is_in_degrees &= !beyond_degrees(c->records.events[i].longitude, c->records.events[i].latitude);
  return list_events(each, c, err);
}

status model_find_catalogue(const node *config, model *m, const event_catalogue **out, error *err) {
  const node *each = config_each_event(config);
  model_sharing *own = &m->sharing;
  *out = NULL;
  if (each == NULL) return OK;
  if (own->basis == NULL && own->catalogue == NULL) {
    own->catalogue = alloc_array(1, sizeof *own->catalogue);
    TRY(own->catalogue != NULL ? read_catalogue(each, m, own->catalogue, err) : fail_memory(err));
  }
  *out = own->basis != NULL ? own->basis->model.sharing.catalogue : own->catalogue;
  return OK;
}

status event_catalogue_copy(const event_catalogue *c, int64_t event, event_list *out, error *err) {
  const catalogue_event *chosen = &c->events[event];
  out->externals = alloc_array(chosen->parts, sizeof *out->externals);
  if (out->externals == NULL) return fail_memory(err);
  for (const point_event *e = chosen->first; e < chosen->first + chosen->parts; e++) {
    point_event copy = *e;
    if (e->pulse == PULSE_EXTERNAL) {
      const bool repeats = e > chosen->first && e[-1].pulse == PULSE_EXTERNAL && e[-1].external == e->external;
      if (!repeats) out->externals[out->external_count++].path = strdup(c->records.externals[e->external].path);
      copy.external = out->external_count - 1;
      if (out->externals[copy.external].path == NULL) return fail_memory(err);
    }
    TRY(events_add(out, &copy, err));
  }
  return OK;
}

event_facts event_catalogue_describe(const model *m, int64_t event) {
  const event_catalogue *c = m->sharing.catalogue;
  const point_event *first = c->events[event].first;
  const node *is_z = node_find(c->keys, "depth_is_z");
  model_point point = {.given = {{first->longitude, first->latitude}, c->is_in_degrees}};
  model_project(m, &point);
  event_facts out = {.origin_time = first->origin_time, .x = point.position[0], .y = point.position[1]};
  out.depth = is_z != NULL && is_z->choice ? 0 - first->depth / 1000 : first->depth;
  model_point_degrees(m, &point, &out.longitude, &out.latitude);
  for (int64_t i = 0; i < c->events[event].parts; i++) out.moment += scalar_moment(first[i].moment);
  return out;
}

static uint64_t hash_number(uint64_t hash, double number) { return hash_bytes(hash, &number, sizeof number); }

uint64_t event_catalogue_hash(const event_catalogue *c, int64_t event) {
  const catalogue_event *chosen = &c->events[event];
  uint64_t hash = hash_text(HASH_START, chosen->first->name);
  for (const point_event *e = chosen->first; e < chosen->first + chosen->parts; e++) {
    const double numbers[] = {e->origin_time, e->shift,    e->pulse, e->half_duration,
                              e->longitude,   e->latitude, e->depth};
    for (int i = 0; i < COUNT_OF(numbers); i++) hash = hash_number(hash, numbers[i]);
    hash = hash_bytes(hash_bytes(hash, e->moment, sizeof e->moment), e->force, sizeof e->force);
  }
  return hash;
}

void event_catalogue_destroy(event_catalogue *c) {
  if (c == NULL) return;
  events_free(&c->records);
  free(c->events);
  free(c);
}
