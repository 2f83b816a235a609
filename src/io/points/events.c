#include "points/events.h"

#include "base/alloc.h"
#include "text/utc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

status events_add(event_list *list, const point_event *e, error *err) {
  point_event *events = alloc_grow(list->events, &list->capacity, list->count + 1, sizeof *events);
  if (events == NULL) return fail_memory(err);
  list->events = events;
  events[list->count++] = *e;
  return OK;
}

void event_set_tensor(point_event *e, const double spherical[STRESSES], double unit) {
  enum { RR, TT, PP, RT, RP, TP };
  const double *m = spherical, tensor[STRESSES] = {m[PP], m[TT], m[RR], -m[TP], -m[RT], m[RP]};
  for (int k = 0; k < STRESSES; k++) e->moment[k] = tensor[k] * unit;
}

double event_time_in(const char *line) {
  double numbers[6], time = NAN;
  line += strcspn(line, "0123456789");
  for (int i = 0; i < 6; i++) {
    char *end = NULL;
    numbers[i] = strtod(line, &end);
    if (end == line) return NAN;
    line = end + strspn(end, " \t,;-/:T");
  }
  if (numbers[0] < 100) numbers[0] += numbers[0] < 60 ? 2000 : 1900;
  return utc_of_calendar(numbers, &time) ? time : NAN;
}

void events_free(event_list *list) {
  for (int64_t i = 0; i < list->external_count; i++) free(list->externals[i].path);
  free(list->externals);
  free(list->events);
  *list = (event_list){0};
}
