/* What all formats of stations share: where a row puts its sensor, and what it is called. */
#include "points/station_formats.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "text/text.h"
#include "text/utc.h"
#include "text/xml.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A date counts from its start if no time in UTC follows it. NAN if the text is no date. */
static double moment_of(const char *text, double absent) {
  if (text[0] == '\0') return absent;
  char day[32] = "";
  text_append(day, sizeof day, "%.10sT00:00:00", text);
  double moment = 0;
  return utc_of_text(text, &moment) || utc_of_text(day, &moment) ? moment : NAN;
}

static channel_epoch epoch_of(const station_entry *entry) {
  channel_epoch epoch = {.start = moment_of(entry->start, -INFINITY), .end = moment_of(entry->end, INFINITY)};
  if (strcmp(entry->location, "--") != 0) text_append(epoch.location, sizeof epoch.location, "%s", entry->location);
  text_append(epoch.channel, sizeof epoch.channel, "%s", entry->channel);
  return epoch;
}

/* A channel's elevation is its sensor's, and any other is the ground's. A hydrophone may float, so its elevation counts
 * before its depth. A seismometer on a pier or a roof is put on the ground. */
static void set_level(const station_options *options, const station_entry *entry, station *s) {
  const char *channel = s->epoch.channel;
  const bool is_channel = channel_is_seed(channel) && !options->elevation_is_z;
  s->wants_fluid = is_channel && channel_measures_pressure(channel);
  const bool floats = s->wants_fluid && channel[2] == 'H' && !isnan(entry->elevation);
  const double depth = isnan(entry->depth) ? 0 : entry->depth;
  s->surveyed = is_channel ? entry->elevation : entry->elevation - depth;
  if (!isnan(entry->z)) {
    s->given.at[2] = options->z_down ? 0 - entry->z : entry->z; /* Never -0. */
  } else if (floats || (isnan(entry->depth) && !isnan(entry->elevation))) {
    s->given.at[2] = entry->elevation;
  } else {
    const bool may_be_above = !is_channel || entry->is_height || s->wants_fluid || options->in_fluid;
    s->given.at[2] = may_be_above ? depth : fmax(depth, 0);
    s->given.below_ground = true;
  }
  s->position[2] = s->given.at[2];
}

status station_add_entry(station_reading *r, const station_entry *entry) {
  char name[2 * MAX_STATION_NAME] = "";
  text_append(name, sizeof name, "%s%s", r->options->prefix != NULL ? r->options->prefix : "", entry->name);
  TRY(stations_add(r->list, name, (double[]){entry->at[0], entry->at[1], 0}, r->path, entry->line, r->err));
  station *s = &r->list->items[r->list->count - 1];
  s->given.in_degrees = true;
  s->epoch = epoch_of(entry);
  set_level(r->options, entry, s);
  return station_join_network(s, entry->network, false, r->err);
}

/* Names get their networks if two are equal without them. */
static status qualify_names(station_reading *r) {
  const stations own = {.count = r->list->count - r->first, .items = r->list->items + r->first};
  status st = r->qualifies ? BAD_INPUT : stations_check_distinct(&own, r->err);
  if (st != BAD_INPUT) return st;
  st = OK;
  for (station *s = own.items; s < own.items + own.count && st == OK; s++)
    st = station_join_network(s, s->network, true, r->err);
  return st;
}

static int by_position_then_highest(const void *first, const void *second) {
  const double *a = (*(station *const *)first)->given.at, *b = (*(station *const *)second)->given.at;
  int order = compare_real(a[0], b[0]);
  if (order == 0) order = compare_real(a[1], b[1]);
  return order != 0 ? order : compare_real(b[2], a[2]);
}

/* Elevations at one position that differ by more than two surveys would are those of a well's sensors. */
static status find_wells(station_reading *r) {
  static const double survey_error = 10; /* In m. */
  station **rows = alloc_array(r->list->count - r->first, sizeof(station *));
  if (rows == NULL) return fail_memory(r->err);
  int64_t count = 0;
  for (station *s = r->list->items + r->first; s < r->list->items + r->list->count; s++)
    if (!s->given.below_ground && !isnan(s->surveyed)) rows[count++] = s;
  qsort(rows, (size_t)count, sizeof(station *), by_position_then_highest);
  for (int64_t first = 0, end = 0; first < count; first = end) {
    const double *top = rows[first]->given.at;
    while (end < count && rows[end]->given.at[0] == top[0] && rows[end]->given.at[1] == top[1]) end++;
    if (top[2] - rows[end - 1]->given.at[2] <= survey_error) continue;
    for (int64_t i = first; i < end; i++) rows[i]->well_top = top[2];
  }
  free(rows);
  return OK;
}

status stations_read(stations *list, const char *path, const station_options *options, warnings *notes, error *err) {
  station_reading r = {path, options, list, .first = list->count, .notes = notes, .err = err};
  const bool is_xml = options->format == STATIONS_AUTO ? xml_is_file(path) : options->format == STATIONS_XML;
  TRY(is_xml ? station_xml_read(&r) : station_table_read(&r));
  if (r.is_inventory) TRY(station_merge_epochs(&r));
  if (r.is_inventory) TRY(qualify_names(&r));
  return !r.lists_grounds ? find_wells(&r) : OK;
}
