#include "observers/fields.h"

#include "folder/folder.h"
#include "observers/maps.h"
#include "observers/snapshots.h"

#include <math.h>
#include <stdlib.h>

enum { SERIES = 2 };

struct fields {
  const model *model;
  int count;
  series *series[SERIES];
  survey surveys[SERIES];
  maps *maps; /* NULL if they are switched off. */
};

static status create_parts(const node *outputs, model *m, const char *directory, fields *f, error *err) {
  status st = OK;
  for (int i = 0; i < SERIES && st == OK; i++) {
    const node *keys = node_find(outputs, i == 0 ? OUTPUT_VOLUME : OUTPUT_SURFACE);
    if (keys != NULL) st = series_create(keys, m, directory, &f->series[f->count++], err);
  }
  const node *keys = node_find(outputs, "maps");
  return st == OK && node_find(keys, "enabled")->choice ? maps_create(keys, m, directory, &f->maps, err) : st;
}

status fields_create(const node *config, model *m, const char *directory, fields **out, error *err) {
  *out = NULL;
  fields *f = calloc(1, sizeof *f);
  status st = comm_agree(m->problem.ranks, f != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = create_parts(node_find(config, "output"), m, directory, f, err);
  if (st != OK) {
    fields_destroy(f);
    return st;
  }
  f->model = m;
  for (int i = 0; i < f->count; i++) f->surveys[i] = series_survey(f->series[i]);
  m->problem.survey_count = f->count;
  m->problem.surveys = f->surveys;
  m->problem.watched_count = f->maps != NULL ? maps_watched(f->maps)->count : 0;
  m->problem.watched = f->maps != NULL ? maps_watched(f->maps)->items : NULL;
  *out = f;
  return OK;
}

double fields_bytes(const fields *f) {
  double bytes = f->maps != NULL ? maps_bytes(f->maps) : 0;
  for (int i = 0; i < f->count; i++) bytes += series_bytes(f->series[i]);
  return bytes;
}

const global_id *fields_watched_rows(const fields *f) { return f->maps != NULL ? maps_watched(f->maps)->rows : NULL; }

int64_t fields_watched_total(const fields *f) { return f->maps != NULL ? maps_watched(f->maps)->total : 0; }

static status take_survey(void *context, int which, int64_t sample, const float *values, error *err) {
  const fields *f = context;
  return series_write(f->series[which], sample, values, err);
}

void fields_attach(fields *f, sample_sink *sink) {
  sink->take_survey = take_survey;
  sink->survey_context = f;
}

static int64_t snapshots_before(const fields *f, int which, int64_t tick) {
  return survey_samples_before(&f->surveys[which], tick, f->model->clusters.dt);
}

status fields_check(const fields *f, int64_t tick, error *err) {
  status st = OK;
  for (int i = 0; i < f->count && st == OK; i++) st = series_check(f->series[i], snapshots_before(f, i, tick), err);
  return st;
}

status fields_start(fields *f, int64_t tick, error *err) {
  status st = OK;
  for (int i = 0; i < f->count && st == OK; i++) st = series_start(f->series[i], snapshots_before(f, i, tick), err);
  return st;
}

status fields_poll(fields *f, error *err) {
  status st = OK;
  for (int i = 0; i < f->count && st == OK; i++) st = series_poll(f->series[i], err);
  return st;
}

status fields_flush(fields *f, error *err) {
  status st = OK;
  for (int i = 0; i < f->count && st == OK; i++) st = series_flush(f->series[i], err);
  return st;
}

status fields_finish(fields *f, solver *s, const motion_left *left, double *moving_share, error *err) {
  *moving_share = NAN;
  const status st = fields_flush(f, err);
  return st == OK && f->maps != NULL ? maps_write(f->maps, s, left, moving_share, err) : st;
}

void fields_destroy(fields *f) {
  if (f == NULL) return;
  for (int i = 0; i < f->count; i++) series_destroy(f->series[i]);
  maps_destroy(f->maps);
  free(f);
}
