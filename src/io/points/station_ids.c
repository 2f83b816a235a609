/* Readers of SAC files group traces by network, station and location, each of which has eight bytes of ASCII. */
#include "points/stations.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";

/* The letters from U+00C0 to U+00FF without their accents. */
static const char UNACCENTED[] = "AAAAAAACEEEEIIIIDNOOOOO_OUUUUYTsaaaaaaaceeeeiiiidnooooo_ouuuuyty";

/* One byte for each character. Blanks, dots and wildcards would trouble readers, and a first minus may mean "unset". */
static void spell_plainly(const char *text, char *out, size_t size) {
  size_t length = 0;
  for (const unsigned char *c = (const unsigned char *)text; *c != '\0' && length + 1 < size; c++) {
    if (text_continues_letter(*c)) continue;
    char letter = '_';
    if (strchr(PLAIN, *c) != NULL && (*c != '-' || length > 0)) letter = (char)*c;
    if (*c == 0xC3 && text_continues_letter(c[1])) letter = UNACCENTED[c[1] & 0x3F];
    out[length++] = letter;
  }
  out[length] = '\0';
}

/* A long name keeps the numbers at its end, which tell the receivers of a line or a grid apart. */
static void shorten(const char *name, char out[MAX_CODE + 1]) {
  const char *c = name + strlen(name);
  char digits[MAX_CODE + 1] = "";
  int first = MAX_CODE;
  for (; strlen(name) > MAX_CODE && c > name && first > 0 && strchr("0123456789_", c[-1]) != NULL; c--) {
    if (c[-1] != '_') digits[--first] = c[-1];
  }
  const int kept = first == MAX_CODE ? MAX_CODE : min_int((int)(c - name), first);
  out[0] = '\0';
  text_append(out, MAX_CODE + 1, "%.*s%s", kept, name, digits + first);
}

static station_id natural_id(const station *s) {
  station_id id = {0};
  char plain[MAX_STATION_NAME + 1];
  spell_plainly(s->code, plain, sizeof plain);
  shorten(plain, id.station);
  spell_plainly(s->network, id.network, sizeof id.network);
  if (s->shares_code) spell_plainly(s->epoch.location, id.location, sizeof id.location);
  return id;
}

static int compare_ids(const station_id *a, const station_id *b) {
  int order = strcasecmp(a->station, b->station);
  if (order == 0) order = strcasecmp(a->network, b->network);
  return order != 0 ? order : strcasecmp(a->location, b->location);
}

static bool keeps_its_code(const station *s) { return strcmp(s->id.station, s->code) == 0; }

static int by_id(const void *first, const void *second) {
  const station *a = *(station *const *)first, *b = *(station *const *)second;
  int order = compare_ids(&a->id, &b->id);
  if (order == 0) order = keeps_its_code(b) - keeps_its_code(a);
  return order != 0 ? order : compare_int64(a->index, b->index);
}

/* No natural code has a tilde, and no two stations have one index. */
static void number(station *s) {
  char tail[32] = "";
  text_append(tail, sizeof tail, "~%" PRId64, s->index + 1);
  s->id.station[MAX_CODE - strlen(tail)] = '\0';
  text_append(s->id.station, sizeof s->id.station, "%s", tail);
}

status stations_identify(const stations *list, error *err) {
  station **sorted = alloc_array(list->count, sizeof(station *));
  if (sorted == NULL) return fail_memory(err);
  for (int64_t i = 0; i < list->count; i++) {
    sorted[i] = &list->items[i];
    sorted[i]->id = natural_id(sorted[i]);
  }
  qsort(sorted, (size_t)list->count, sizeof(station *), by_id);
  for (int64_t first = 0, end = 0; first < list->count; first = end) {
    end = first + 1;
    while (end < list->count && compare_ids(&sorted[first]->id, &sorted[end]->id) == 0) end++;
    if (end - first == 1) continue;
    for (int64_t i = first + keeps_its_code(sorted[first]); i < end; i++) number(sorted[i]);
  }
  free(sorted);
  return OK;
}
