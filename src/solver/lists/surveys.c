#include "solver/lists/surveys.h"

#include "base/alloc.h"
#include "lts/schedule.h"
#include "solver/device/points.h"

#include <stdlib.h>
#include <string.h>

/* The samples within a cluster's current step. They wait here until the finest cluster has reached them. */
typedef struct holding {
  int64_t first, end;
  float *values; /* [sample][the cluster's listed cells][column][point] */
} holding;

typedef struct survey_run {
  const survey *survey;
  int64_t samples;
  int64_t *listed, first[LTS_MAX_CLUSTERS + 1]; /* Positions in the survey's list, sorted by cluster. */
  double *basis;                                /* [pattern][point][row] */
  holding held[LTS_MAX_CLUSTERS];
} survey_run;

static int64_t values_each(const survey *s) { return (int64_t)s->column_count * s->points; }

static status start_run(const domain *d, const survey *s, survey_run *r, error *err) {
  const int rows = rows_at_order(d->problem->order), points = s->pattern_count * s->points;
  *r = (survey_run){.survey = s,
                    .samples = samples_up_to(s->interval, d->problem->end_time),
                    .listed = alloc_array(s->cell_count, sizeof *r->listed),
                    .basis = alloc_array((int64_t)points * rows, sizeof *r->basis)};
  if (r->listed == NULL || r->basis == NULL) return fail_memory(err);
  for (int point = 0; point < points; point++) {
    double all_degrees[MAX_BASIS];
    points_basis(d->backend.points, s->barycentric[point], all_degrees);
    memcpy(r->basis + point * rows, all_degrees + (d->problem->order - 1) * rows / 4, (size_t)rows * sizeof *r->basis);
  }
  int64_t next[LTS_MAX_CLUSTERS];
  for (int64_t i = 0; i < s->cell_count; i++) r->first[d->clusters.of_cell[s->cells[i]] + 1]++;
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) next[k] = r->first[k], r->first[k + 1] += r->first[k];
  for (int64_t i = 0; i < s->cell_count; i++) r->listed[next[d->clusters.of_cell[s->cells[i]]]++] = i;
  return OK;
}

status surveys_create(const domain *d, const losses *l, sample_sink sink, int64_t end_tick, surveys *out, error *err) {
  const problem *p = d->problem;
  *out = (surveys){d, l, sink, end_tick, alloc_array(p->survey_count, sizeof *out->runs)};
  status st = out->runs != NULL ? OK : fail_memory(err);
  for (int i = 0; i < p->survey_count && st == OK; i++) st = start_run(d, &p->surveys[i], &out->runs[i], err);
  return st;
}

/* How many samples lie before a tick. The last step takes all that are left. */
static int64_t reached(const surveys *s, const survey_run *r, int64_t tick) {
  const int64_t before = samples_before(r->survey->interval, tick, s->domain->clusters.dt);
  return tick < s->end_tick && before < r->samples ? before : r->samples;
}

/* The start of the cluster's step that holds its next sample. */
static int64_t next_tick_of(const surveys *s, const survey_run *r, int cluster) {
  const lts_clusters *c = &s->domain->clusters;
  const int64_t sample = r->held[cluster].end, period = c->period[cluster];
  if (sample >= r->samples) return INT64_MAX;
  int64_t tick = (int64_t)((double)sample * r->survey->interval / c->dt) / period * period + period;
  while (tick > 0 && reached(s, r, tick) > sample) tick -= period;
  return tick;
}

int64_t surveys_next_tick(const surveys *s) {
  int64_t next = INT64_MAX;
  for (const survey_run *r = s->runs; r < s->runs + s->domain->problem->survey_count; r++) {
    for (int k = 0; k < s->domain->clusters.count; k++) {
      const int64_t own = next_tick_of(s, r, k);
      if (own < next) next = own;
    }
  }
  return next;
}

static void evaluate(const surveys *s, const survey_run *r, int64_t listed, int64_t tick, int64_t sample, float *out) {
  const domain *d = s->domain;
  const survey *v = r->survey;
  const local_index cell = v->cells[listed];
  const int rows = rows_at_order(d->problem->order);
  const double elapsed = (double)sample * v->interval - (double)tick * d->clusters.dt;
  const cell_geometry g = mesh_cell_geometry(d->problem->mesh, cell);
  double q[MAX_COEFFICIENTS];
  domain_read_cell(d, cell, q);
  losses_apply(s->losses, d, cell, (tick > 0 ? 0.5 : 0) + elapsed / domain_step(d, cell), q);
  points_evolve(d->backend.evolve, &g, &d->problem->materials[cell], elapsed, q);
  const double *basis = r->basis + (v->pattern != NULL ? v->pattern[listed] : 0) * v->points * rows;
  for (int column = 0; column < v->column_count; column++) {
    double mixed[MAX_ROWS] = {0};
    for (int u = 0; u < UNKNOWNS; u++) {
      for (int row = 0; row < rows && v->columns[column][u] != 0; row++)
        mixed[row] += v->columns[column][u] * q[u * rows + row];
    }
    for (int point = 0; point < v->points; point++) {
      double value = 0;
      for (int row = 0; row < rows; row++) value += mixed[row] * basis[point * rows + row];
      *out++ = (float)value;
    }
  }
}

static status hold(const surveys *s, survey_run *r, int cluster, int64_t tick, error *err) {
  holding *h = &r->held[cluster];
  const int64_t end = reached(s, r, tick + s->domain->clusters.period[cluster]);
  if (end == h->end) return OK;
  const int64_t cells = r->first[cluster + 1] - r->first[cluster], count = (end - h->end) * cells;
  free(h->values);
  *h = (holding){h->end, end, alloc_array(count * values_each(r->survey), sizeof *h->values)};
  if (h->values == NULL) return fail_memory(err);
#pragma omp parallel for schedule(static)
  for (int64_t n = 0; n < count; n++)
    evaluate(s, r, r->listed[r->first[cluster] + n % cells], tick, h->first + n / cells,
             h->values + n * values_each(r->survey));
  return OK;
}

static void assemble(const survey_run *r, int clusters, int64_t sample, float *out) {
  const survey *v = r->survey;
  for (int k = 0; k < clusters; k++) {
    const float *from =
        r->held[k].values + (sample - r->held[k].first) * (r->first[k + 1] - r->first[k]) * values_each(v);
    for (int64_t i = r->first[k]; i < r->first[k + 1]; i++) {
      for (int column = 0; column < v->column_count; column++, from += v->points)
        memcpy(out + (column * v->cell_count + r->listed[i]) * v->points, from, (size_t)v->points * sizeof *out);
    }
  }
}

static status take(surveys *s, int number, int64_t tick, error *err) {
  const lts_clusters *c = &s->domain->clusters;
  survey_run *r = &s->runs[number];
  const int64_t first = r->held[0].end;
  status st = OK;
  for (int k = 0; k < lts_due(c, tick) && st == OK; k++) st = hold(s, r, k, tick, err);
  float *values =
      alloc_array(first < r->held[0].end ? r->survey->cell_count * values_each(r->survey) : 0, sizeof *values);
  st = comm_agree(s->domain->problem->ranks, st == OK && values == NULL ? fail_memory(err) : st, err);
  for (int64_t sample = first; sample < r->held[0].end && st == OK; sample++) {
    assemble(r, c->count, sample, values);
    st = s->sink.take_survey(s->sink.survey_context, number, sample, values, err);
  }
  free(values);
  return st;
}

status surveys_take(surveys *s, int64_t tick, error *err) {
  status st = OK;
  for (int i = 0; i < s->domain->problem->survey_count && st == OK; i++) st = take(s, i, tick, err);
  return st;
}

void surveys_resume(surveys *s, int64_t tick) {
  for (survey_run *r = s->runs; r < s->runs + s->domain->problem->survey_count; r++) {
    for (int k = 0; k < LTS_MAX_CLUSTERS; k++) r->held[k].first = r->held[k].end = reached(s, r, tick);
  }
}

void surveys_free(surveys *s) {
  for (int i = 0; s->runs != NULL && i < s->domain->problem->survey_count; i++) {
    for (int k = 0; k < LTS_MAX_CLUSTERS; k++) free(s->runs[i].held[k].values);
    free(s->runs[i].listed);
    free(s->runs[i].basis);
  }
  free(s->runs);
  *s = (surveys){0};
}
