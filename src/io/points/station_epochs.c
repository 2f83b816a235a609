/* An inventory has a row for each channel and epoch of a station. This makes a receiver of each place among them. */
#include "points/station_formats.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The rows of one station that are still in question. */
typedef struct row_set {
  station **rows;
  int64_t count;
} row_set;

bool channel_is_seed(const char *channel) {
  return strlen(channel) == 3 && isupper((unsigned char)channel[0]) && isupper((unsigned char)channel[1]);
}

/* SEED's second letter is the kind of the instrument. */
static bool is_instrument(const char *channel, const char *letters) {
  return channel_is_seed(channel) && strchr(letters, channel[1]) != NULL;
}

bool channel_measures_pressure(const char *channel) { return is_instrument(channel, "D"); }

/* The lowest is wanted most. Seismometers, accelerometers and geophones come before clocks and thermometers. */
static int rank_of(const station *s, bool in_fluid) {
  if (!channel_is_seed(s->epoch.channel) || is_instrument(s->epoch.channel, "HLNPG")) return 1;
  if (s->wants_fluid) return in_fluid ? 0 : 2;
  return 3;
}

static void keep_best_instruments(row_set *set, bool in_fluid) {
  int best = rank_of(set->rows[0], in_fluid);
  for (int64_t i = 0; i < set->count; i++) best = min_int(best, rank_of(set->rows[i], in_fluid));
  int64_t kept = 0;
  for (int64_t i = 0; i < set->count; i++)
    if (rank_of(set->rows[i], in_fluid) == best) set->rows[kept++] = set->rows[i];
  set->count = kept;
}

static bool is_open_at(const station *s, double time) {
  return time == s->epoch.start || (time > s->epoch.start && time < s->epoch.end);
}

/* The event's time if the station was open then. Or else the last start before it, or else the first of all. */
static double choose_time(const row_set *set, double event) {
  double first = INFINITY, last_before = NAN;
  for (int64_t i = 0; i < set->count; i++) {
    const double start = set->rows[i]->epoch.start;
    if (is_open_at(set->rows[i], event)) return event;
    first = fmin(first, start);
    if (start <= event) last_before = fmax(last_before, start);
  }
  return isnan(last_before) ? first : last_before;
}

/* The surveyed elevation of a seismometer does not place it. */
static double level_of(const station *s) {
  const bool goes_to_ground = !s->given.below_ground && !isnan(s->surveyed) && !s->wants_fluid;
  return goes_to_ground ? 0 : s->given.at[2];
}

static int compare_places(const station *a, const station *b) {
  int order = compare_real(a->given.at[0], b->given.at[0]);
  if (order == 0) order = compare_real(a->given.at[1], b->given.at[1]);
  return order != 0 ? order : compare_real(level_of(a), level_of(b));
}

static int compare_stations(const station *a, const station *b) {
  const int order = strcmp(a->network, b->network);
  return order != 0 ? order : strcmp(a->name, b->name);
}

static int by_station_then_place(const void *first, const void *second) {
  const station *a = *(station *const *)first, *b = *(station *const *)second;
  int order = compare_stations(a, b);
  if (order == 0) order = compare_places(a, b);
  return order != 0 ? order : compare_int64(a->index, b->index);
}

/* Keeps the first open row at each place. Returns a row of a place that has none, or NULL. */
static const station *keep_open_places(row_set *set, double time) {
  const station *closed = NULL;
  int64_t kept = 0;
  for (int64_t first = 0, end = 0; first < set->count; first = end) {
    station *open = NULL;
    for (end = first; end < set->count && compare_places(set->rows[first], set->rows[end]) == 0; end++)
      if (open == NULL && is_open_at(set->rows[end], time)) open = set->rows[end];
    if (open == NULL) closed = set->rows[first];
    if (open != NULL) set->rows[kept++] = open;
  }
  set->count = kept;
  return closed;
}

static int compare_channels(const station *a, const station *b) {
  const int order = strcmp(a->epoch.location, b->epoch.location);
  return order != 0 ? order : strcmp(a->epoch.channel, b->epoch.channel);
}

static int by_channel_then_latest(const void *first, const void *second) {
  const station *a = *(station *const *)first, *b = *(station *const *)second;
  const int order = compare_channels(a, b);
  return order != 0 ? order : compare_real(b->epoch.start, a->epoch.start);
}

/* An epoch that was never closed ends where the next begins. Returns one that does, or NULL. */
static const station *drop_overtaken(row_set *set) {
  qsort(set->rows, (size_t)set->count, sizeof(station *), by_channel_then_latest);
  const station *overtaken = NULL;
  int64_t kept = 1;
  for (int64_t i = 1; i < set->count; i++) {
    const station *later = set->rows[kept - 1];
    if (compare_channels(later, set->rows[i]) == 0 && set->rows[i]->epoch.start < later->epoch.start) {
      overtaken = set->rows[i];
    } else {
      set->rows[kept++] = set->rows[i];
    }
  }
  set->count = kept;
  return overtaken;
}

static bool has_location_of(const row_set *set, int64_t i, const station *s) {
  return i >= 0 && i < set->count && strcmp(set->rows[i]->epoch.location, s->epoch.location) == 0;
}

/* STATION.LOCATION, or with the channel too where that is not enough. The rows are in the order of their locations. */
static status label_places(const row_set *set, error *err) {
  for (int64_t i = 0; i < set->count && set->count > 1; i++) {
    station *s = set->rows[i];
    s->shares_code = !has_location_of(set, i - 1, s) && !has_location_of(set, i + 1, s);
    TRY(station_add_label(s, s->epoch.location, err));
    if (!s->shares_code) TRY(station_add_label(s, s->epoch.channel, err));
  }
  return OK;
}

typedef struct merger {
  station_reading *r;
  bool *kept;      /* For each row of the file. */
  int64_t guesses; /* Stations that have moved, and were not open at a known time of the event. */
  const station *guessed;
} merger;

/* Dates matter only if a station has several places. */
static status check_dates(const row_set *set, error *err) {
  const bool has_one_place = compare_places(set->rows[0], set->rows[set->count - 1]) == 0;
  for (int64_t i = 0; i < set->count; i++) {
    station *s = set->rows[i];
    if (!isnan(s->epoch.start) && !isnan(s->epoch.end)) continue;
    if (!has_one_place) {
      return fail_at(err, BAD_INPUT, s->origin, s->line,
                     "'%s' has several places, and these dates cannot be read; write them like 2018-07-16", s->name);
    }
    s->epoch.start = -INFINITY;
    s->epoch.end = INFINITY;
  }
  return OK;
}

static status merge_station(merger *m, row_set set) {
  const station_options *options = m->r->options;
  const double event = options->time != NULL ? *options->time : INFINITY;
  keep_best_instruments(&set, options->in_fluid);
  TRY(check_dates(&set, m->r->err));
  const double time = choose_time(&set, event);
  bool has_moved = keep_open_places(&set, time) != NULL;
  has_moved |= drop_overtaken(&set) != NULL;
  if (has_moved && time != event && m->guesses++ == 0) m->guessed = set.rows[0];
  for (int64_t i = 0; i < set.count; i++) m->kept[set.rows[i]->index - m->r->first] = true;
  return label_places(&set, m->r->err);
}

static void warn_of_guesses(const merger *m) {
  if (m->guesses == 0) return;
  warn_with(m->r->notes, error_set, m->r->path, m->guessed->line,
            "'%s' has moved between its epochs%s, and is put where it was %s", m->guessed->name,
            m->guesses > 1 ? ", as have others" : "",
            m->r->options->time != NULL ? "last before the event, or first after it"
                                        : "last; for another epoch, give a source an 'origin_time'");
}

status station_merge_epochs(station_reading *r) {
  const int64_t count = r->list->count - r->first;
  station **rows = alloc_array(count, sizeof(station *));
  merger m = {r, .kept = alloc_array(count, sizeof *m.kept)};
  status st = rows != NULL && m.kept != NULL ? OK : fail_memory(r->err);
  if (st != OK) goto done;
  for (int64_t i = 0; i < count; i++) rows[i] = &r->list->items[r->first + i];
  qsort(rows, (size_t)count, sizeof(station *), by_station_then_place);
  for (int64_t first = 0, end = 0; first < count && st == OK; first = end) {
    end = first + 1;
    while (end < count && compare_stations(rows[first], rows[end]) == 0) end++;
    st = merge_station(&m, (row_set){rows + first, end - first});
  }
  if (st != OK) goto done;
  warn_of_guesses(&m);
  stations_keep(r->list, r->first, m.kept);
done:
  free(rows);
  free(m.kept);
  return st;
}
