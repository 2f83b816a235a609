/* Keeps a fault's shape under terrain. Its file has depths below a level surface, so all of them count from one z: the
 * mean height of the ground over the fault, weighted by moment. The centroid is then as far below the ground as in the
 * file. If that leaves a subfault without cover, the whole fault is lowered, which neither bends it nor loses moment.
 */
#include "setup/sources_list.h"

#include <inttypes.h>
#include <math.h>

static const double COVER = 100;         /* In m. A fault whose file has less gets just what it has there. */
static const double LEVEL_GROUND = 1e-3; /* In m. Ground that is this near the level needs no change. */

void sources_set_datum(const source_list *l, source_item *item, depth_datum usual) {
  const node *key = node_find(item->keys, "depth_below");
  if (usual == DATUM_MEAN_GROUND && !l->m->defaults.faults_keep_plane) usual = DATUM_GROUND;
  item->datum = key != NULL ? (depth_datum)key->choice : usual;
}

static bool has_ground(const model_point *p) { return p->outcome == POINT_FOUND || p->outcome == POINT_OUTSIDE; }

/* NAN if no point that has ground has any strength. */
static double mean_ground(const model_point *points, int64_t count) {
  double sum = 0, weight = 0;
  for (const model_point *p = points; p < points + count; p++) {
    if (!has_ground(p)) continue;
    sum += p->strength * p->elevation;
    weight += p->strength;
  }
  return weight > 0 ? sum / weight : NAN;
}

/* The highest level at which all the points are covered. */
static double highest_level(const model_point *points, int64_t count) {
  double cover = COVER, level = INFINITY;
  for (const model_point *p = points; p < points + count; p++) {
    if (!has_ground(p)) continue;
    cover = fmin(cover, p->given.at[2]);
    level = fmin(level, p->elevation + p->given.at[2]);
  }
  return level - cover;
}

status sources_keep_plane(const model_finder *finder, source_list *l, source_item *item) {
  model_point *points = l->points + item->first_point;
  model_point *end = points + item->point_count;
  double wanted = mean_ground(points, item->point_count);
  if (isnan(wanted)) return OK;
  if (item->fault.counts_from_sea && node_find(item->keys, "depth_below") == NULL) wanted = fmax(wanted, 0);
  item->level = fmin(wanted, highest_level(points, item->point_count));
  for (const model_point *p = points; p < end; p++)
    item->is_levelled |= has_ground(p) && fabs(p->elevation - item->level) > LEVEL_GROUND;
  if (!item->is_levelled) return OK;
  int64_t exposed = 0;
  for (model_point *p = points; p < end; p++) {
    if (!has_ground(p)) continue;
    exposed += wanted - p->given.at[2] > p->elevation;
    p->given.at[2] = item->level - p->given.at[2];
    p->given.below_ground = false;
    p->outcome = POINT_FOUND;
  }
  if (exposed > 0) {
    warn_with(&l->m->warnings, node_error, node_find(item->keys, "file"),
              "with depths below z = %.0f m, %" PRId64 " of its %" PRId64
              " points would be above the ground, so the whole fault is "
              "lowered by %.0f m; 'depth_below: ground' would bend it to the terrain instead",
              wanted, exposed, item->point_count, wanted - item->level);
  }
  item->lowered = wanted - item->level;
  return model_locate(l->m, finder, points, item->point_count, l->err);
}
