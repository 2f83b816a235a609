#include "observers/fields.h"

#include "base/clock.h"
#include "folder/folder.h"
#include "observers/maps.h"
#include "observers/snapshots.h"
#include "physics/peak_motion.h"

#include <math.h>
#include <stdlib.h>

enum { SERIES = 2 };

typedef struct timed_series {
  series *series;
  double *seconds;
} timed_series;

struct fields {
  const model *model;
  int count;
  series *series[SERIES];
  point_sampler samplers[SERIES];
  timed_series timed[SERIES];
  peak_sides peak_sides;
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
  for (int i = 0; i < f->count; i++) {
    f->samplers[i] = series_sampler(f->series[i]);
    problem_add_sampler(&m->problem, &f->samplers[i]);
  }
  if (f->maps != NULL) {
    f->peak_sides = (peak_sides){maps_watched(f->maps)->count, maps_watched(f->maps)->items};
    problem_use_term(&m->problem, &peak_motion_term, &f->peak_sides);
  }
  *out = f;
  return OK;
}

double fields_bytes(const fields *f) {
  double bytes = f->maps != NULL ? maps_bytes(f->maps) : 0;
  for (int i = 0; i < f->count; i++) bytes += series_bytes(f->series[i]);
  return bytes;
}

static status take_sample(void *context, int64_t sample, const float *values, error *err) {
  const timed_series *t = context;
  const double before = clock_seconds();
  const status st = series_write(t->series, sample, values, err);
  *t->seconds += clock_seconds() - before;
  return st;
}

void fields_attach(fields *f, double *seconds) {
  for (int i = 0; i < f->count; i++) {
    f->timed[i].series = f->series[i];
    f->timed[i].seconds = seconds;
    f->samplers[i].take = take_sample;
    f->samplers[i].context = &f->timed[i];
  }
}

static int64_t snapshots_before(const fields *f, int which, int64_t tick) {
  return sampler_samples_before(&f->samplers[which], tick, f->model->clusters.dt);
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
