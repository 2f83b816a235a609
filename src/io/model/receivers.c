/* The key `receivers`. */
#include "model/model.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

static const double MAX_INTERVALS = 1e7; /* In one record. */

static status read_interval(const node *interval, model *m, error *err) {
  const double intervals = m->problem.end_time / interval->number;
  if (intervals > MAX_INTERVALS) {
    return refuse(err, interval, "gives %.3g samples up to end_time, over the limit of %.0f; make it %.3g s or more",
                  intervals, MAX_INTERVALS, 1.01 * m->problem.end_time / MAX_INTERVALS);
  }
  if (intervals < 1) warn_with(&m->warnings, node_error, interval, "is over end_time, so only t = 0 is recorded");
  m->problem.sample_interval = interval->number;
  return OK;
}

static status read_stations(const node *keys, model *m, error *err) {
  const node *points = node_find(keys, "points"), *file = node_find(keys, "file");
  if (points == NULL && file == NULL) return refuse(err, keys, "give 'points', or 'file' for a table of name, x, y, z");
  status st = OK;
  for (const node *p = points == NULL ? NULL : points->first; p != NULL && st == OK; p = p->next) {
    double position[3];
    config_numbers(p, position);
    st = stations_add(&m->points.stations, p->key, position, p->origin, p->line, err);
  }
  const char *path = NULL;
  if (st == OK && file != NULL) st = model_input(m, file, &path, err);
  if (st == OK && file != NULL) st = stations_read(&m->points.stations, path, &m->warnings, err);
  return st == OK ? stations_check_distinct(&m->points.stations, err) : st;
}

static status read_keys(const node *config, model *m, error *err) {
  const node *keys = node_find(config, "receivers");
  m->problem.sample_interval = m->problem.end_time;
  status st = keys == NULL ? OK : read_interval(node_find(keys, "interval"), m, err);
  if (st == OK && keys != NULL) st = read_stations(keys, m, err);
  if (st != OK) return st;
  if (m->points.stations.count == 0)
    warn_with(&m->warnings, node_error, config, "no receivers, so no seismograms are written");
  m->whole.receivers = m->points.stations.count;
  m->problem.receivers = m->points.receivers = alloc_array(m->points.stations.count, sizeof *m->points.receivers);
  return m->points.receivers != NULL ? OK : fail_memory(err);
}

static void keep_own(const model_point *points, model *m) {
  int64_t kept = 0;
  for (int64_t i = 0; i < m->points.stations.count; i++) {
    if (points[i].is_own) {
      m->points.receivers[kept] = points[i].place;
      m->points.stations.items[kept++] = m->points.stations.items[i];
    } else {
      free(m->points.stations.items[i].name);
    }
  }
  m->problem.receiver_count = m->points.stations.count = kept;
}

status model_load_receivers(const node *config, const locator *cells, model *m, error *err) {
  status st = read_keys(config, m, err);
  model_point *points = alloc_array(m->points.stations.count, sizeof *points);
  if (st == OK && points == NULL) st = fail_memory(err);
  st = comm_agree(m->problem.ranks, st, err);
  for (int64_t i = 0; i < m->points.stations.count && st == OK; i++) {
    memcpy(points[i].position, m->points.stations.items[i].position, sizeof points[i].position);
    points[i].prefers_fluid = node_find(node_find(config, "receivers"), "side")->choice;
  }
  if (st == OK) st = model_locate(m, cells, points, m->points.stations.count, err);
  for (int64_t i = 0; i < m->points.stations.count && st == OK; i++) {
    const station *s = &m->points.stations.items[i];
    if (model_check_inside(m, &points[i], err) == OK) continue;
    st = fail_at(err, BAD_INPUT, s->origin, s->line, "receiver '%s' at %s", s->name, err->message);
  }
  if (st == OK) keep_own(points, m);
  free(points);
  return st;
}
