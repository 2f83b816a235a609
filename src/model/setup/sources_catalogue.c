/* Which of a file's events are meant, and what the lines of a CMTSOLUTION mean. */
#include "setup/sources_list.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "text/text.h"
#include "text/utc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A pause of so many seconds ends an earthquake. Events that share an origin time say that they are parts of one, and
 * may pause for as long as the largest ruptures last. */
static const double LONGEST_PAUSE = 60, LONGEST_RUPTURE = 1000;

enum { SHORTEST_PART_OF_NAME = 6, DATE_LENGTH = sizeof "2018-07-16" - 1, NAMED_EVENTS = 3 };

static bool has_name(const point_event *e, const char *text) { return strcasecmp(e->name, text) == 0; }

static bool has_time(const point_event *e, const char *text) {
  utc_text time = utc_text_of(e->origin_time);
  if (strlen(text) > DATE_LENGTH && text[DATE_LENGTH] == ' ') time.text[DATE_LENGTH] = ' ';
  return strlen(text) >= DATE_LENGTH && strncmp(time.text, text, strcspn(text, "Z")) == 0;
}

static bool has_in_name(const point_event *e, const char *text) {
  return strlen(text) >= SHORTEST_PART_OF_NAME && strcasestr(e->name, text) != NULL;
}

/* Keeps those that match, or returns false and keeps all if none does. */
static bool keep_matching(event_list *list, bool (*matches)(const point_event *, const char *), const char *text) {
  int64_t kept = 0;
  for (int64_t i = 0; i < list->count; i++)
    if (matches(&list->events[i], text)) list->events[kept++] = list->events[i];
  if (kept > 0) list->count = kept;
  return kept > 0;
}

static bool keep_numbered(event_list *list, const char *text) {
  double number = 0;
  if (!text_number(text, &number) || number < 1 || number > (double)list->count || number != floor(number))
    return false;
  list->events[0] = list->events[(int64_t)number - 1];
  list->count = 1;
  return true;
}

/* A name is tried before a number, since names may be all digits. */
static status choose_events(const source_list *l, const node *key, event_list *list) {
  const char *text = key->text;
  if (keep_matching(list, has_name, text)) {
    if (!l->m->defaults.tells_earthquakes_apart) list->count = 1;
    return OK;
  }
  if (keep_numbered(list, text) || keep_matching(list, has_time, text) || keep_matching(list, has_in_name, text))
    return OK;
  return refuse(l->err, key,
                "the file has no such event; give a name, as '%s', the start of an origin time, a number from 1 to "
                "%" PRId64 ", or 'all'",
                list->events[0].name, list->count);
}

typedef struct episode {
  double start, end;
  const point_event *event;
} episode;

static int by_start(const void *left, const void *right) {
  const episode *a = left, *b = right;
  return a->start != b->start ? compare_real(a->start, b->start) : compare_int64(a->event->line, b->event->line);
}

static episode episode_of(const point_event *e) {
  const double center = (isnan(e->origin_time) ? 0 : e->origin_time) + e->shift;
  const double half = isnan(e->half_duration) || e->pulse == PULSE_RICKER ? 0 : e->half_duration;
  return (episode){center - half, center + half, e};
}

static void name_event(const point_event *e, char *text, size_t size) {
  text_append(text, size, "%s'%s'", text[0] != '\0' ? ", " : "", e->name);
  if (!isnan(e->origin_time)) text_append(text, size, " at %.19s", utc_text_of(e->origin_time).text);
}

static status check_one_earthquake(const source_list *l, const source_item *item) {
  const event_list *list = &item->events;
  episode *episodes = alloc_array(list->count, sizeof *episodes);
  if (episodes == NULL) return fail_memory(l->err);
  for (int64_t i = 0; i < list->count; i++) episodes[i] = episode_of(&list->events[i]);
  qsort(episodes, (size_t)list->count, sizeof *episodes, by_start);
  char names[600] = "";
  name_event(episodes[0].event, names, sizeof names);
  int64_t count = 1;
  double end = episodes[0].end;
  for (const episode *e = episodes + 1; e < episodes + list->count; e++) {
    const bool shares_origin = sources_time_after(e->event->origin_time, e[-1].event->origin_time) == 0;
    const bool is_apart = e->start - end > (shares_origin ? LONGEST_RUPTURE : LONGEST_PAUSE);
    if (is_apart && count++ < NAMED_EVENTS) name_event(e->event, names, sizeof names);
    end = fmax(end, e->end);
  }
  free(episodes);
  if (count == 1) return OK;
  const node *key = node_find(item->keys, "event");
  return refuse(
      l->err, key != NULL ? key : node_find(item->keys, "file"),
      "this is a catalogue of %" PRId64 " events that are apart in time (%s%s); which is meant? Give 'event' "
      "a name, an origin time or a number from 1, or write 'event: each' for a run of each, or 'event: all' to run "
      "them together",
      count, names, count > NAMED_EVENTS ? ", ..." : "");
}

bool sources_takes_all_events(const source_item *item) {
  const node *key = node_find(item->keys, "event");
  return key != NULL && strcasecmp(key->text, "all") == 0;
}

status sources_choose_events(source_list *l, source_item *item) {
  if (sources_takes_all_events(item)) return OK;
  const node *key = node_find(item->keys, "event");
  if (key != NULL) TRY(choose_events(l, key, &item->events));
  return l->m->defaults.tells_earthquakes_apart ? check_one_earthquake(l, item) : OK;
}

/* In the USGS's finite faults the lines Mrr to Mtp hold nn, ee, dd, ne, nd and ed, where d is down. */
static void reorder_as_usgs(double m[STRESSES]) {
  const double nn = m[SZZ], ee = m[SYY], dd = m[SXX], ne = -m[SYZ], nd = m[SXZ], ed = -m[SXY];
  memcpy(m, (double[]){ee, nn, dd, ne, -nd, -ed}, STRESSES * sizeof *m);
}

/* Nothing in those files says so, but their events all have one hypocentre and one name. */
static void warn_of_usgs(source_list *l, const source_item *item) {
  const event_list *list = &item->events;
  const point_event *first = list->events;
  double sum[STRESSES] = {0};
  for (const point_event *e = first; e < first + list->count; e++) {
    if (e->origin_time != first->origin_time || strcmp(e->name, first->name) != 0) return;
    for (int k = 0; k < STRESSES; k++) sum[k] += e->moment[k];
  }
  if (list->count == 1 || scalar_moment(sum) == 0) return;
  char as_read[120] = "", as_usgs[120] = "";
  mechanism_describe(sum, as_read, sizeof as_read);
  reorder_as_usgs(sum);
  mechanism_describe(sum, as_usgs, sizeof as_usgs);
  warn_with(&l->m->warnings, node_error, node_find(item->keys, "file"),
            "its events have one name and one hypocentre, as in the USGS's finite faults, whose tensors are in "
            "north-east-down; they are read as up-south-east (%s). If it is the USGS's (%s), give 'convention: usgs', "
            "and otherwise 'convention: gcmt'",
            as_read, as_usgs);
}

void sources_apply_convention(source_list *l, source_item *item) {
  const node *key = node_find(item->keys, "convention");
  if (key == NULL && item->format == FORMAT_CMT) warn_of_usgs(l, item);
  if (key == NULL || key->choice != CONVENTION_USGS) return;
  for (point_event *e = item->events.events; e < item->events.events + item->events.count; e++) {
    reorder_as_usgs(e->moment);
    e->shift += e->half_duration; /* It was the pulse's start. */
  }
}
