#include "setup/receivers_list.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "setup/points_draft.h"
#include "text/text.h"

#include <math.h>
#include <stdio.h>

typedef struct lister {
  const node *keys; /* Those of `receivers`. */
  model *m;
  stations *all;
  receiver_list *out;
  error *err;
} lister;

static const node *own_or_common(const lister *l, const node *keys, const char *key) {
  const node *own = keys->kind == NODE_MAP ? node_find(keys, key) : NULL;
  return own != NULL ? own : node_find(l->keys, key);
}

static int choice_of(const node *keys, const char *key) {
  return node_find(keys, key) != NULL ? node_find(keys, key)->choice : 0;
}

/* Unless `snap` is given, a seismometer with a surveyed elevation goes on to the ground, and a microphone or a
 * hydrophone only if it would be under it. A well's sensors keep their spacing, and only sink with the highest. */
static model_point point_of(const lister *l, const node *keys, const station *s) {
  const node *snap = own_or_common(l, keys, "snap");
  model_point point = {s->given, .prefers_fluid = own_or_common(l, keys, "side")->choice || s->wants_fluid};
  if (snap != NULL && snap->type == KEY_NUMBER) {
    point.snap = nextafter(snap->number, INFINITY);
  } else if (snap != NULL) {
    point.snap = snap->choice ? INFINITY : 0;
  } else if (!isnan(s->surveyed)) {
    point.snap = INFINITY;
    point.snaps_only_up = point.prefers_fluid;
    point.snaps_only_down = !point.prefers_fluid && !isnan(s->well_top);
    if (point.snaps_only_down) point.snap_depth = s->well_top - s->given.at[2];
  } else if (s->has_medium) {
    point.snap = STORED_ROUNDING;
  }
  return point;
}

/* Adds the points of the stations that these keys have just given. */
static status add_points(lister *l, const node *keys) {
  receiver_list *out = l->out;
  model_point *points = alloc_grow(out->points, &out->capacity, l->all->count, sizeof *points);
  if (points == NULL) return fail_memory(l->err);
  out->points = points;
  for (; out->count < l->all->count; out->count++) points[out->count] = point_of(l, keys, &l->all->items[out->count]);
  return OK;
}

static status add_station(lister *l, const char *name, given_place given, const node *keys) {
  TRY(stations_add(l->all, name, given.at, keys->origin, keys->line, l->err));
  l->all->items[l->all->count - 1].given = given;
  return OK;
}

static status list_point(lister *l, const node *keys) {
  given_place given = {0};
  if (keys->kind == NODE_LIST) {
    config_numbers(keys, given.at);
    return add_station(l, keys->key, given, keys);
  }
  TRY(model_read_place(keys, &given, l->err));
  TRY(add_station(l, keys->key, given, keys));
  const node *network = node_find(keys, "network");
  if (network == NULL) return OK;
  return station_join_network(&l->all->items[l->all->count - 1], network->text, false, l->err);
}

/* The earliest origin time of the sources, or NAN. */
static double event_time(const model *m) {
  const source_list *sources = &m->points.draft->sources;
  double time = NAN;
  for (int64_t i = 0; i < sources->item_count; i++) time = fmin(time, sources->items[i].origin_time);
  return time;
}

static status list_file(lister *l, const node *keys) {
  const node *prefix = node_find(keys, "prefix");
  const double time = event_time(l->m);
  station_options options = {.format = (station_format)choice_of(keys, "format"),
                             .coordinates = (coordinate_kind)choice_of(keys, "coordinates"),
                             .z_down = choice_of(keys, "z_down"),
                             .depth_is_z = choice_of(keys, "depth_is_z"),
                             .elevation_is_z = !l->m->defaults.stations_on_ground,
                             .in_fluid = own_or_common(l, keys, "side")->choice,
                             .prefix = prefix != NULL ? prefix->text : NULL,
                             .time = isnan(time) ? NULL : &time};
  const char *path = NULL;
  given_place level = {0};
  TRY(model_read_level(keys, &level, &options.level_known, l->err));
  TRY(model_input(l->m, node_find(keys, "file"), &path, l->err));
  TRY(stations_read(l->all, path, &options, &l->m->warnings, l->err));
  const bool says_nothing = options.format != STATIONS_SEISSOL && own_or_common(l, keys, "snap") == NULL;
  for (int64_t i = l->out->count; i < l->all->count; i++) {
    station *s = &l->all->items[i];
    s->has_default_level = says_nothing && !options.level_known && !s->given.below_ground;
    if (!options.level_known) continue;
    s->given.at[2] = level.at[2];
    s->given.below_ground = level.below_ground;
    s->surveyed = NAN;
  }
  return OK;
}

static status read_ends(const lister *l, const node *keys, given_place ends[2]) {
  const node *from = node_find(keys, "from");
  const node *to = node_find(keys, "to");
  bool has_level = false;
  ends[0] = (given_place){.in_degrees = choice_of(keys, "coordinates") == COORDINATES_DEGREES};
  TRY(model_read_level(keys, &ends[0], &has_level, l->err));
  if (from->count != (has_level ? 2 : 3) || to->count != from->count) {
    return refuse(l->err, keys, "give 'from' and 'to' as [x, y], with one of z, depth and height%s",
                  node_find(keys, "count")->kind == NODE_LIST ? "" : "; or both as [x, y, z]");
  }
  ends[1] = ends[0];
  config_numbers(from, ends[0].at);
  config_numbers(to, ends[1].at);
  return OK;
}

/* The ends are met exactly. A single receiver is at the first. */
static double between(double from, double to, int i, int count) {
  if (i == 0) return from;
  return i == count - 1 ? to : from + (to - from) * i / (count - 1);
}

/* Numbers have as many digits as the last, so that the names sort. */
static void add_number(char *name, size_t size, int i, int count) {
  text_append(name, size, "_%0*d", snprintf(NULL, 0, "%d", count), i + 1);
}

/* A line is a grid with one row, along which y and z change too. */
static status list_array(lister *l, const node *keys) {
  const node *count = node_find(keys, "count");
  const bool grid = count->kind == NODE_LIST;
  const int columns = (int)(grid ? count->first : count)->number;
  const int rows = grid ? (int)count->last->number : 1;
  if ((int64_t)columns * rows > MAX_STATIONS - l->all->count)
    return refuse(l->err, count, "over the limit of %d receivers", MAX_STATIONS);
  given_place ends[2];
  TRY(read_ends(l, keys, ends));
  for (int n = 0; n < columns * rows; n++) {
    const int i = n % columns;
    const int j = n / columns;
    given_place given = ends[0];
    for (int d = 0; d < 3; d++) given.at[d] = between(ends[0].at[d], ends[1].at[d], i, columns);
    char name[2 * MAX_STATION_NAME] = "";
    text_append(name, sizeof name, "%s", keys->key);
    add_number(name, sizeof name, i, columns);
    if (grid) {
      given.at[1] = between(ends[0].at[1], ends[1].at[1], j, rows);
      add_number(name, sizeof name, j, rows);
    }
    TRY(add_station(l, name, given, keys));
  }
  return OK;
}

static status list_each(lister *l, const char *key, status (*list)(lister *, const node *)) {
  const node *items = node_find(l->keys, key);
  for (const node *keys = items != NULL ? items->first : NULL; keys != NULL; keys = keys->next) {
    TRY(list(l, keys));
    TRY(add_points(l, keys));
  }
  return OK;
}

static status check_keys(const node *keys, error *err) {
  static const char *const lists[] = {"points", "file", "files", "lines", "grids", "on_faults"};
  static const char *const of_file[] = {"format", "coordinates", "z_down", "depth_is_z"};
  bool any = false;
  for (int i = 0; i < COUNT_OF(lists); i++) any |= node_find(keys, lists[i]) != NULL;
  if (!any) return refuse(err, keys, "give 'points', 'lines', 'grids', or 'file' for a table of name, x, y, z");
  for (int i = 0; i < COUNT_OF(of_file) && node_find(keys, "file") == NULL; i++) {
    const node *stray = node_find(keys, of_file[i]);
    if (stray != NULL) return refuse(err, stray, "is about the 'file' beside it, and there is none; move or remove it");
  }
  return OK;
}

status receivers_list(const node *keys, model *m, receiver_list *out, error *err) {
  lister l = {keys, m, &m->points.stations, out, err};
  out->skips_outside = choice_of(keys, "outside");
  TRY(check_keys(keys, err));
  TRY(list_each(&l, "points", list_point));
  if (node_find(keys, "file") != NULL) TRY(list_file(&l, keys));
  TRY(add_points(&l, keys));
  TRY(list_each(&l, "files", list_file));
  TRY(list_each(&l, "lines", list_array));
  TRY(list_each(&l, "grids", list_array));
  return stations_check_distinct(l.all, err);
}
