/* The key `receivers`. */
#include "setup/points_draft.h"

#include "base/alloc.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A file's x and y may be this far from its longitude and latitude without a word: in m, and per m from the origin. */
static const double LABEL_ROUNDING = 100, LABEL_DISTORTION = 0.01;

static const double NOTABLE_SHIFT = 1e-3; /* In m. */
static const double DOUBTFUL_RISE = 100;  /* In m. An elevation so far under the ground may be a borehole's. */

status receivers_read(const node *config, receiver_list *list, model *m, error *err) {
  const node *keys = node_find(config, "receivers");
  TRY(sampling_read(config, m, err));
  if (keys != NULL)
    TRY(m->points.stored != NULL ? model_migrate_stations(m, list, err) : receivers_list(keys, m, list, err));
  m->whole.receivers = m->points.stations.count;
  m->points.receivers = alloc_array(m->points.stations.count, sizeof *m->points.receivers);
  m->receivers.points = m->points.receivers;
  m->points.receiver_ids = alloc_array(m->points.stations.count, sizeof *m->points.receiver_ids);
  m->receivers.ids = m->points.receiver_ids;
  return m->points.receivers != NULL && m->points.receiver_ids != NULL ? OK : fail_memory(err);
}

static void warn_of_two_positions(const model_point *points, model *m) {
  for (int64_t i = 0; i < m->points.stations.count && m->projection != NULL; i++) {
    const station *s = &m->points.stations.items[i];
    const double *at = points[i].position;
    double xy[2];
    if (isnan(s->longitude) || !projection_forward(m->projection, s->longitude, s->latitude, xy)) continue;
    const double apart = hypot(xy[0] - at[0], xy[1] - at[1]);
    if (apart <= LABEL_ROUNDING + LABEL_DISTORTION * fmin(hypot(at[0], at[1]), bounds_longest_side(&m->whole.box)))
      continue;
    warn_with(&m->warnings, error_set, s->origin, s->line,
              "'%s' is placed by its x and y, %.4g m from where the projection puts its longitude and latitude; to go "
              "by those, give 'coordinates: degrees'",
              s->name, apart);
    return;
  }
}

static void warn_of_degrees_as_metres(const model_point *points, model *m) {
  for (int64_t i = 0; i < m->points.stations.count; i++) {
    if (!model_point_looks_like_degrees(m, &points[i])) continue;
    const station *s = &m->points.stations.items[i];
    warn_with(&m->warnings, error_set, s->origin, s->line,
              "the x and y of '%s' are taken as metres, but look like degrees; if they are, name them longitude and "
              "latitude, as keys or in a header",
              s->name);
    return;
  }
}

static void warn_of_z_in_fluid(const model_point *points, model *m) {
  for (int64_t i = 0; i < m->points.stations.count; i++) {
    const station *s = &m->points.stations.items[i];
    const model_point *p = &points[i];
    if (!s->has_default_level || !p->in_fluid || p->prefers_fluid || !(p->position[2] > p->elevation)) continue;
    warn_with(&m->warnings, error_set, s->origin, s->line,
              "the z of '%s' is in the fluid, %.4g m above the ground; for seismometers head the column 'elevation' or "
              "give 'snap: true', and for microphones or hydrophones give 'side: fluid'",
              s->name, p->position[2] - p->elevation);
    return;
  }
}

static void warn_of_long_rise(const model_point *points, model *m) {
  for (int64_t i = 0; i < m->points.stations.count; i++) {
    const station *s = &m->points.stations.items[i];
    const double rise = points[i].position[2] - points[i].given.at[2];
    if (!s->has_default_level || !(rise > DOUBTFUL_RISE)) continue;
    warn_with(
        &m->warnings, error_set, s->origin, s->line,
        "'%s' is put on the ground, %.4g m above its elevation; if it is in a borehole or a mine, give its depth, "
        "or 'snap: %g', and otherwise 'snap: true'",
        s->name, rise, DOUBTFUL_RISE);
    return;
  }
}

static void describe(const model_point *p, const model *m, station *s) {
  memcpy(s->position, p->position, sizeof s->position);
  s->elevation = p->elevation;
  s->burial = p->given.below_ground ? p->given.at[2] : p->elevation - p->position[2];
  s->in_fluid = p->in_fluid;
  if (isnan(s->longitude)) model_point_degrees(m, p, &s->longitude, &s->latitude);
  if (m->projection != NULL && !isnan(s->longitude))
    s->convergence = projection_convergence(m->projection, s->longitude, s->latitude);
}

static void note_snap(const model_point *p, station *s, model_snaps *snaps) {
  const bool misses_survey = p->given.below_ground && fabs(p->position[2] - s->surveyed) > 0;
  if (!p->is_snapped && !misses_survey) return;
  s->shift = p->position[2] - (p->is_snapped ? p->given.at[2] : s->surveyed);
  snaps->has_buried |= misses_survey ? p->given.at[2] != 0 : p->snap_depth > 0;
  if (snaps->count++ > 0 && fabs(s->shift) <= fabs(snaps->largest)) return;
  snaps->largest = s->shift;
  snaps->name[0] = '\0';
  text_append(snaps->name, sizeof snaps->name, "%s", s->name);
}

status receivers_locate(const model_finder *finder, receiver_list *list, model *m, error *err) {
  TRY(model_locate(m, finder, list->points, list->count, err));
  if (list->points == NULL) return OK;
  TRY(comm_agree(m->problem.ranks, receivers_check_inside(list, m, err), err));
  warn_of_two_positions(list->points, m);
  warn_of_degrees_as_metres(list->points, m);
  warn_of_z_in_fluid(list->points, m);
  warn_of_long_rise(list->points, m);
  if (m->points.has_old_codes) return OK;
  return comm_agree(m->problem.ranks, stations_identify(&m->points.stations, err), err);
}

void receivers_keep_own(receiver_list *list, model *m) {
  const model_point *points = list->points;
  model_claim_points(m, list->points, list->count);
  int64_t kept = 0;
  for (int64_t i = 0; i < list->count; i++) {
    station *s = &m->points.stations.items[i];
    note_snap(&points[i], s, &m->points.snaps);
    if (points[i].is_own) {
      describe(&points[i], m, s);
      m->points.receivers[kept] = points[i].place;
      m->points.receiver_ids[kept] = s->index;
      m->points.stations.items[kept++] = *s;
    } else {
      free(s->name);
    }
  }
  m->receivers.count = m->points.stations.count = kept;
}

void model_describe_snaps(const model *m, char *text, size_t size) {
  const model_snaps *s = &m->points.snaps;
  text[0] = '\0';
  if (fabs(s->largest) < NOTABLE_SHIFT) return;
  text_append(text, size, "%" PRId64 " receiver%s snapped on to the ground%s; the largest shift is %.6g m %s, of '%s'",
              s->count, s->count == 1 ? "" : "s", s->has_buried ? ", or to a depth below it" : "", fabs(s->largest),
              s->largest < 0 ? "down" : "up", s->name);
}
