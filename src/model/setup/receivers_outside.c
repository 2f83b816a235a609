/* Receivers that are not in the mesh: refused with a hint, or skipped and listed. */
#include "setup/receivers_list.h"

#include "base/alloc.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SWAP_HINT[] = "all its file's receivers would fit with their two coordinates swapped, so check which "
                                "comes first";

static bool is_over_box(const model *m, given_place given, bool swapped) {
  model_point p = {.given = {.at = {given.at[swapped], given.at[!swapped]}, .in_degrees = given.in_degrees}};
  model_project(m, &p);
  const bounds *box = &m->whole.box;
  bool inside = p.outcome == POINT_FOUND;
  for (int d = 0; d < 2; d++) inside &= p.position[d] >= box->low[d] && p.position[d] <= box->high[d];
  return inside;
}

static bool is_from_file(const model *m, const station *s) {
  for (int64_t i = 0; i < m->inputs.count; i++)
    if (s->origin == m->inputs.paths[i]) return true;
  return false;
}

static bool looks_swapped(const model *m, const station *lost) {
  if (!is_from_file(m, lost) || is_over_box(m, lost->given, false)) return false;
  const stations *all = &m->points.stations;
  for (const station *s = all->items; s < all->items + all->count; s++)
    if (s->origin == lost->origin && !is_over_box(m, s->given, true)) return false;
  return true;
}

static bool lacks_projection(const model *m, const model_point *p) {
  return p->given.in_degrees && m->projection == NULL;
}

static status refuse_lost(const receiver_list *list, const model *m, int64_t first, int64_t lost, error *err) {
  const station *s = &m->points.stations.items[first];
  const model_point *p = &list->points[first];
  model_check_inside(m, p, err);
  if (lost > 1) text_append(err->message, sizeof err->message, " (it is the first of %" PRId64 " such)", lost);
  if (looks_swapped(m, s)) {
    text_append(err->message, sizeof err->message, "; %s", SWAP_HINT);
  } else if (lost < list->count && !lacks_projection(m, p) && !is_over_box(m, s->given, false)) {
    text_append(err->message, sizeof err->message, "; to leave such receivers out, give 'outside: skip'");
  }
  return fail_at(err, BAD_INPUT, s->origin, s->line, "receiver '%s' at %s", s->name, err->message);
}

static status note_skipped(const station *s, const model_point *p, model *m, error *err) {
  const bool is_mapped = p->outcome != POINT_UNMAPPED;
  const double position[3] = {is_mapped ? p->position[0] : NAN, is_mapped ? p->position[1] : NAN, NAN};
  stations *skipped = &m->points.skipped;
  TRY(stations_add(skipped, s->name, position, s->origin, s->line, err));
  station *copy = &skipped->items[skipped->count - 1];
  model_point_degrees(m, p, &copy->longitude, &copy->latitude);
  return OK;
}

static status skip_lost(receiver_list *list, model *m, error *err) {
  bool *kept = alloc_array(list->count, sizeof *kept);
  status st = kept != NULL ? OK : fail_memory(err);
  int64_t count = 0;
  for (int64_t i = 0; i < list->count && st == OK; i++) {
    kept[i] = list->points[i].outcome == POINT_FOUND;
    if (kept[i]) {
      list->points[count++] = list->points[i];
    } else {
      st = note_skipped(&m->points.stations.items[i], &list->points[i], m, err);
    }
  }
  if (st == OK) {
    stations_keep(&m->points.stations, 0, kept);
    m->whole.receivers = list->count = count;
  }
  free(kept);
  return st;
}

status receivers_check_inside(receiver_list *list, model *m, error *err) {
  int64_t lost = 0, first = 0;
  for (int64_t i = 0; i < list->count; i++) {
    if (list->points[i].outcome != POINT_FOUND && lost++ == 0) first = i;
    if (list->skips_outside && lacks_projection(m, &list->points[i])) return refuse_lost(list, m, i, 1, err);
  }
  if (lost == 0) return OK;
  if (!list->skips_outside || lost == list->count) return refuse_lost(list, m, first, lost, err);
  const station *s = &m->points.stations.items[first];
  if (looks_swapped(m, s))
    warn_with(&m->warnings, error_set, s->origin, s->line, "'%s' is skipped, but %s", s->name, SWAP_HINT);
  return skip_lost(list, m, err);
}

void model_describe_skipped(const model *m, char *text, size_t size) {
  enum { ROOM_FOR_THE_REST = 80 };
  const stations *skipped = &m->points.skipped;
  text[0] = '\0';
  if (skipped->count == 0) return;
  text_append(text, size, "%" PRId64 " receiver%s outside the mesh:", skipped->count, skipped->count == 1 ? "" : "s");
  for (int64_t i = 0; i < skipped->count; i++) {
    if (strlen(text) + strlen(skipped->items[i].name) + ROOM_FOR_THE_REST > size) {
      text_append(text, size, ", and %" PRId64 " more in as_run/skipped.csv", skipped->count - i);
      return;
    }
    text_append(text, size, "%s %s", i > 0 ? "," : "", skipped->items[i].name);
  }
}
