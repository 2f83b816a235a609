/* Words the mechanisms of the sources as they will run, in true east and north for those that were placed in degrees.
 */
#include "setup/sources_list.h"

#include "base/numbers.h"
#include "base/vector.h"
#include "comm/total.h"
#include "text/path.h"
#include "text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EVENTS_LISTED = 3, LINE = sizeof *(model_mechanisms){0}.lines };

static const double CANCELLED = 1e-6; /* A sum's share of the sizes of its terms. */

/* A moment tensor, a force, and the sums of the sizes of their terms. */
enum { FORCE = STRESSES, MOMENT_SIZES = FORCE + 3, FORCE_SIZES, PARTS };

static void parts_of(const double moment[STRESSES], const double force[3], double amount, double out[PARTS]) {
  for (int k = 0; k < STRESSES; k++) out[k] = amount * moment[k];
  for (int d = 0; d < 3; d++) out[FORCE + d] = amount * force[d];
  out[MOMENT_SIZES] = scalar_moment(out);
  out[FORCE_SIZES] = vector_length(out + FORCE);
}

/* Collective. Over some of this rank's sources. A slip that comes back adds nothing to a fault. */
static void sum_sources(const model *m, int64_t first, int64_t count, bool counts_peaks, double sum[PARTS]) {
  const model_points *p = &m->points;
  double *amounts = p->terms + count;
  for (int64_t i = 0; i < count; i++) {
    bool cancels = false;
    amounts[i] = sources_amount(&p->sources[first + i].time_function, &cancels);
    if (cancels && !counts_peaks) amounts[i] = 0;
  }
  for (int k = 0; k < PARTS; k++) {
    for (int64_t i = 0; i < count; i++) {
      point_source s = p->sources[first + i];
      double parts[PARTS];
      tensor_turn(-p->turns[first + i], s.moment);
      vector_turn(-p->turns[first + i], s.force);
      parts_of(s.moment, s.force, amounts[i], parts);
      p->terms[i] = parts[k];
    }
    sum[k] = total_of(m->problem.ranks, p->terms, count);
  }
}

static void describe_force(const double force[3], char *line) {
  const long plunge = lround(atan2(force[2], hypot(force[0], force[1])) / DEGREE);
  const long azimuth = lround(atan2(force[0], force[1]) / DEGREE + 360) % 360;
  const char *sense = plunge > 0 ? "up" : "down";
  if (labs(plunge) == 90) {
    text_append(line, LINE, "a force straight %s", sense);
  } else if (plunge == 0) {
    text_append(line, LINE, "a level force towards azimuth %ld", azimuth);
  } else {
    text_append(line, LINE, "a force towards azimuth %ld, %ld degrees %s", azimuth, labs(plunge), sense);
  }
}

/* Ends the last line. */
static void describe_parts(const source_list *l, const double parts[PARTS]) {
  model_mechanisms *list = &l->m->points.mechanisms;
  char *line = list->lines[list->count - 1];
  const bool has_moment = scalar_moment(parts) > CANCELLED * parts[MOMENT_SIZES];
  const bool has_force = vector_length(parts + FORCE) > CANCELLED * parts[FORCE_SIZES];
  text_append(line, LINE, ": ");
  if (has_moment) memcpy(list->tensors[list->count - 1], parts, sizeof *list->tensors);
  if (has_moment) mechanism_describe(parts, line, LINE);
  if (has_moment && has_force) text_append(line, LINE, "; and ");
  if (has_force) describe_force(parts + FORCE, line);
  if (!has_moment && !has_force) text_append(line, LINE, "no net moment or force");
}

static char *new_line(const source_list *l) {
  model_mechanisms *list = &l->m->points.mechanisms;
  return list->lines[list->count++];
}

static void list_item(const source_list *l, const source_item *item) {
  char *line = new_line(l);
  if (item->path == NULL) {
    text_append(line, LINE, "sources.%td", item - l->items);
  } else {
    text_append(line, LINE, "%.80s", path_name(item->path));
  }
  if (item->point_count > 1) text_append(line, LINE, ", the sum of %" PRId64, item->point_count);
  double sum[PARTS];
  sum_sources(l->m, item->first_own, item->own_count, item->kind != &source_in_fault, sum);
  describe_parts(l, sum);
}

static void list_level(const source_list *l, const source_item *item) {
  char *line = new_line(l);
  text_append(line, LINE, "  it keeps its shape under the terrain, with depths below z = %.0f m", item->level);
  if (item->lowered >= 0.5) text_append(line, LINE, ", lowered by %.0f m for cover", item->lowered);
}

static void list_events(const source_list *l, const source_item *item) {
  for (int64_t i = 0; i < item->events.count; i++) {
    const point_event *e = &item->events.events[i];
    char *line = new_line(l);
    double parts[PARTS];
    parts_of(e->moment, e->force, 1, parts);
    text_append(line, LINE, "  event %" PRId64, i + 1);
    describe_parts(l, parts);
  }
}

void sources_list_mechanisms(const source_list *l) {
  const model_mechanisms *list = &l->m->points.mechanisms;
  const source_item *item = l->items;
  const source_item *end = l->items + l->item_count;
  for (; item < end; item++) {
    const int64_t events = item->events.count > 1 && item->events.count <= MOST_EVENTS_LISTED ? item->events.count : 0;
    const bool needs_rest = item + 1 < end;
    if (list->count + 1 + item->is_levelled + events + needs_rest > MODEL_MECHANISM_LINES) break;
    list_item(l, item);
    if (item->is_levelled) list_level(l, item);
    if (events > 0) list_events(l, item);
  }
  if (item == end) return;
  char *line = new_line(l);
  double sum[PARTS];
  text_append(line, LINE, "and %td more; the sum of all %" PRId64, end - item, l->item_count);
  sum_sources(l->m, 0, l->m->points.source_count, true, sum);
  describe_parts(l, sum);
}
