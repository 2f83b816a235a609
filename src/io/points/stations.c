#include "points/stations.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *name_flaw(const char *name) {
  if (name[0] == '\0') return "is empty";
  if (name[0] == '.') return "starts with a dot";
  if (strlen(name) > MAX_STATION_NAME) return "is over the limit of 200 bytes";
  if (strpbrk(name, "/\\") != NULL) return "has a slash";
  for (const char *c = name; *c != '\0'; c++) {
    if (iscntrl((unsigned char)*c)) return "has a control character";
  }
  return NULL;
}

static status check_name(const char *name, const char *origin, int64_t line, error *err) {
  const char *flaw = name_flaw(name);
  if (flaw == NULL) return OK;
  return fail_at(err, BAD_INPUT, origin, line, "the receiver name '%.60s' %s; rename it, since it names a file", name,
                 flaw);
}

status stations_add(stations *list, const char *name, const double position[3], const char *origin, int64_t line,
                    error *err) {
  TRY(check_name(name, origin, line, err));
  if (list->count == MAX_STATIONS) {
    return fail_at(err, BAD_INPUT, origin, line, "over the limit of %d receivers", MAX_STATIONS);
  }
  station *items = alloc_grow(list->items, &list->capacity, list->count + 1, sizeof *items);
  if (items == NULL) return fail_memory(err);
  list->items = items;
  station *s = &items[list->count];
  *s = (station){.name = strdup(name), .network = "", .index = list->count, .origin = origin, .line = line};
  if (s->name == NULL) return fail_memory(err);
  s->code = s->name;
  s->longitude = s->latitude = s->elevation = s->burial = s->surveyed = s->well_top = NAN;
  s->epoch = (channel_epoch){.start = -INFINITY, .end = INFINITY};
  for (int d = 0; d < 3; d++) s->position[d] = s->given.at[d] = position[d];
  list->count++;
  return OK;
}

/* Takes over a block of the name, the code and the network, each with its zero. */
static status rename_station(station *s, char *block, error *err) {
  free(s->name);
  s->name = block;
  s->code = s->name + strlen(s->name) + 1;
  s->network = s->code + strlen(s->code) + 1;
  return check_name(block, s->origin, s->line, err);
}

status station_join_network(station *s, const char *network, bool qualified, error *err) {
  if (network[0] == '\0') return OK;
  char *block = NULL;
  const int length = asprintf(&block, "%s%s%s%c%s%c%s", qualified ? network : "", qualified ? "." : "", s->name, '\0',
                              s->code, '\0', network);
  return length >= 0 ? rename_station(s, block, err) : fail_memory(err);
}

status station_add_label(station *s, const char *label, error *err) {
  if (label[0] == '\0') return OK;
  char *block = NULL;
  const int length = asprintf(&block, "%s.%s%c%s%s%s%c%s", s->name, label, '\0', s->code, s->shares_code ? "" : ".",
                              s->shares_code ? "" : label, '\0', s->network);
  return length >= 0 ? rename_station(s, block, err) : fail_memory(err);
}

static int by_name_then_line(const void *a, const void *b) {
  const station *x = a, *y = b;
  const int order = strcasecmp(x->name, y->name);
  return order != 0 ? order : compare_int64(x->line, y->line);
}

status stations_check_distinct(const stations *list, error *err) {
  station *sorted = alloc_array(list->count, sizeof *sorted);
  if (sorted == NULL) return fail_memory(err);
  for (int64_t i = 0; i < list->count; i++) sorted[i] = list->items[i];
  qsort(sorted, (size_t)list->count, sizeof *sorted, by_name_then_line);
  status st = OK;
  for (int64_t i = 1; i < list->count && st == OK; i++) {
    const station *first = &sorted[i - 1];
    const station *second = &sorted[i];
    if (strcasecmp(first->name, second->name) != 0) continue;
    error_set(err, first->origin, first->line, "'%s'", first->name);
    st = fail_at(err, BAD_INPUT, second->origin, second->line,
                 "the receiver '%s' would share a file with another (%s); rename one", second->name, err->message);
  }
  free(sorted);
  return st;
}

void stations_keep(stations *list, int64_t first, const bool *kept) {
  int64_t count = first;
  for (int64_t i = first; i < list->count; i++) {
    if (kept[i - first]) {
      list->items[i].index = count;
      list->items[count++] = list->items[i];
    } else {
      free(list->items[i].name);
    }
  }
  list->count = count;
}

void stations_free(stations *list) {
  for (int64_t i = 0; i < list->count; i++) free(list->items[i].name);
  free(list->items);
  *list = (stations){0};
}
