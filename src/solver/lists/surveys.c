#include "solver/lists/surveys.h"

#include "base/alloc.h"
#include "base/numbers.h"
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
  cluster_order order; /* Of the survey's list of cells. */
  double *basis;       /* [pattern][point][row] */
  holding held[LTS_MAX_CLUSTERS];
} survey_run;

static int64_t values_each(const survey *s) { return (int64_t)s->column_count * s->points; }

static local_index cell_of(const void *s, int64_t listed) { return ((const survey *)s)->cells[listed]; }

static status start_run(const domain *d, const survey *s, survey_run *r, error *err) {
  const int rows = rows_at_order(d->problem->order), points = s->pattern_count * s->points;
  *r = (survey_run){.survey = s, .basis = alloc_array((int64_t)points * rows, sizeof *r->basis)};
  if (r->basis == NULL) return fail_memory(err);
  for (int point = 0; point < points; point++) {
    double all_degrees[MAX_BASIS];
    points_basis(d->backend.points, s->barycentric[point], all_degrees);
    memcpy(r->basis + point * rows, all_degrees + points_basis_start(d->problem->order),
           (size_t)rows * sizeof *r->basis);
  }
  return domain_sort_by_cluster(d, s->cell_count, cell_of, s, &r->order, err);
}

status surveys_create(const domain *d, const losses *l, sample_sink sink, surveys *out, error *err) {
  const problem *p = d->problem;
  *out = (surveys){d, l, sink, alloc_array(p->survey_count, sizeof *out->runs)};
  status st = out->runs != NULL ? OK : fail_memory(err);
  for (int i = 0; i < p->survey_count && st == OK; i++) st = start_run(d, &p->surveys[i], &out->runs[i], err);
  return st;
}

static double time_of(const survey *s, int64_t sample) { return s->start + (double)sample * s->interval; }

static int64_t all_samples(const surveys *s, const survey_run *r) {
  return survey_samples_up_to(r->survey, s->domain->problem->end_time);
}

/* The last step takes all that are left. */
static int64_t reached(const surveys *s, const survey_run *r, int64_t tick) {
  if (tick >= s->domain->end_tick) return all_samples(s, r);
  return min_int64(survey_samples_before(r->survey, tick, s->domain->clusters.dt), all_samples(s, r));
}

/* The start of the cluster's step that holds its next sample. */
static int64_t next_tick_of(const surveys *s, const survey_run *r, int cluster) {
  const lts_clusters *c = &s->domain->clusters;
  const int64_t sample = r->held[cluster].end, period = c->period[cluster];
  if (sample >= all_samples(s, r)) return INT64_MAX;
  int64_t tick = (int64_t)(time_of(r->survey, sample) / c->dt) / period * period + period;
  while (tick > 0 && reached(s, r, tick) > sample) tick -= period;
  return tick;
}

int64_t surveys_next_tick(const surveys *s) {
  int64_t next = INT64_MAX;
  for (const survey_run *r = s->runs; r < s->runs + s->domain->problem->survey_count; r++) {
    for (int k = 0; k < s->domain->clusters.count; k++) next = min_int64(next, next_tick_of(s, r, k));
  }
  return next;
}

/* Writes [column][point] of one listed cell that has these coefficients. */
static void evaluate(const survey_run *r, int64_t listed, int rows, const double *q, float *out) {
  const survey *v = r->survey;
  const double *basis = r->basis + (v->pattern != NULL ? v->pattern[listed] : 0) * v->points * rows;
  for (int column = 0; column < v->column_count; column++) {
    double mixed[MAX_ROWS] = {0};
    for (int u = 0; u < UNKNOWNS; u++) {
      const double weight = v->columns[column][u];
      if (weight == 0) continue;
      for (int row = 0; row < rows; row++) mixed[row] += weight * q[u * rows + row];
    }
    for (int point = 0; point < v->points; point++) {
      double value = 0;
      for (int row = 0; row < rows; row++) value += mixed[row] * basis[point * rows + row];
      *out++ = (float)value;
    }
  }
}

static int64_t cells_in(const survey_run *r, int cluster) {
  return r->order.first[cluster + 1] - r->order.first[cluster];
}

/* Fills in all the held samples of the cluster's listed cell number `n`, whose step begins at a tick. */
static void hold_cell(const surveys *s, const survey_run *r, int cluster, int64_t n, int64_t tick) {
  const domain *d = s->domain;
  const holding *h = &r->held[cluster];
  const int64_t listed = r->order.original[r->order.first[cluster] + n];
  const local_index cell = r->survey->cells[listed];
  const cell_geometry g = mesh_cell_geometry(d->problem->mesh, cell);
  const int rows = rows_at_order(d->problem->order);
  double at_start[MAX_COEFFICIENTS], q[MAX_COEFFICIENTS];
  domain_read_cell(d, cell, at_start);
  for (int64_t sample = h->first; sample < h->end; sample++) {
    const double elapsed = time_of(r->survey, sample) - (double)tick * d->clusters.dt;
    memcpy(q, at_start, (size_t)(UNKNOWNS * rows) * sizeof *q);
    losses_apply(s->losses, d, cell, losses_share_owed(tick) + elapsed / domain_step(d, cell), q);
    points_evolve(d->backend.evolve, &g, &d->problem->materials[cell], elapsed, q);
    evaluate(r, listed, rows, q, h->values + ((sample - h->first) * cells_in(r, cluster) + n) * values_each(r->survey));
  }
}

static status hold(const surveys *s, survey_run *r, int cluster, int64_t tick, error *err) {
  holding *h = &r->held[cluster];
  const int64_t end = reached(s, r, tick + s->domain->clusters.period[cluster]), cells = cells_in(r, cluster);
  if (end == h->end) return OK;
  free(h->values);
  *h = (holding){h->end, end, alloc_array((end - h->end) * cells * values_each(r->survey), sizeof *h->values)};
  if (h->values == NULL) return fail_memory(err);
#pragma omp parallel for schedule(static)
  for (int64_t n = 0; n < cells; n++) hold_cell(s, r, cluster, n, tick);
  return OK;
}

/* Puts one sample of all clusters in the order that the sink takes. */
static void assemble(const survey_run *r, int clusters, int64_t sample, float *out) {
  const survey *v = r->survey;
  for (int k = 0; k < clusters; k++) {
    const float *from = r->held[k].values + (sample - r->held[k].first) * cells_in(r, k) * values_each(v);
    for (int64_t i = r->order.first[k]; i < r->order.first[k + 1]; i++) {
      for (int column = 0; column < v->column_count; column++, from += v->points)
        memcpy(out + (column * v->cell_count + r->order.original[i]) * v->points, from,
               (size_t)v->points * sizeof *out);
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
    free(s->runs[i].order.original);
    free(s->runs[i].basis);
  }
  free(s->runs);
  *s = (surveys){0};
}
