#include "physics/receivers.h"

#include "base/alloc.h"
#include "base/vector.h"
#include "physics/series.h"
#include "solver/domain/terms.h"

#include <stdlib.h>
#include <string.h>

/* With rotation, a receiver's series is followed by those of its derivatives along x, y and z. */
enum { SERIES_WITH_ROTATION = 4 };

/* What a receiver's last series gave at the end of its step. */
typedef struct step_end {
  double displacement[3], velocity[3];
} step_end;

typedef struct receivers {
  int series_each;
  /* They are numbered by cluster, so that those due at a tick come first. */
  int64_t first[LTS_MAX_CLUSTERS + 1];
  int64_t *numbered; /* The receiver that has each number. */

  const tg_program *program;
  const tg_argument *series;
  series_kernel kernel;
  step_end *ends; /* In the list's order. */
  double *peaks;  /* Likewise: the greatest speed at any of those ends. */
  const double *adjoint_sources;
} receivers;

static void count_entries(const void *data, const problem *p, int32_t *entries) {
  const receiver_set *list = data;
  (void)p;
  for (int64_t i = 0; i < list->count; i++) entries[list->points[i].cell] += list->rotation ? SERIES_WITH_ROTATION : 1;
}

static void number_by_cluster(const active_term *t) {
  const receiver_set *list = t->data;
  const uint8_t *cluster_of = t->domain->clusters.of_cell;
  receivers *r = t->work;
  for (int64_t i = 0; i < list->count; i++) r->first[cluster_of[list->points[i].cell] + 1]++;
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) r->first[k + 1] += r->first[k];
  int64_t next[LTS_MAX_CLUSTERS];
  memcpy(next, r->first, sizeof next);
  for (int64_t i = 0; i < list->count; i++) r->numbered[next[cluster_of[list->points[i].cell]]++] = i;
}

/* Of one of a receiver's series. */
static void fill_basis(const domain *d, const mesh_point *point, int series, double *basis) {
  const tg_program *points = domain_set(d, point->cell)->points;
  if (series == 0) {
    points_basis(points, point->barycentric, basis);
    return;
  }
  const int axis = series - 1;
  const cell_geometry g = mesh_cell_geometry(d->problem->mesh, point->cell);
  const double direction[] = {g.gradient[0][axis], g.gradient[1][axis], g.gradient[2][axis], g.gradient[3][axis]};
  points_basis_slope(points, point->barycentric, direction, basis);
}

static status plan(active_term *t, error *err) {
  domain *d = t->domain;
  const receiver_set *list = t->data;
  const element_set *set = sets_first_with(&d->sets, "series");
  receivers *r = t->work;
  *r = (receivers){.series_each = list->rotation && !domain_has_adjoints(d) ? SERIES_WITH_ROTATION : 1,
                   .numbered = alloc_array(list->count, sizeof *r->numbered),
                   .program = set->program,
                   .series = set_argument(set, "series"),
                   .kernel = series_kernel_of(d->backend.points),
                   .ends = alloc_array(list->count, sizeof *r->ends),
                   .peaks = alloc_array(list->count, sizeof *r->peaks)};
  if (r->numbered == NULL || r->ends == NULL || r->peaks == NULL) return fail_memory(err);
  number_by_cluster(t);
  const int64_t records = list->count * r->series_each;
  for (int32_t record = 0; record < records; record++) {
    const mesh_point *point = &list->points[r->numbered[record / r->series_each]];
    array *bases = NULL;
    TRY(store_need_records(&d->store, domain_set(d, point->cell), "basis", records, &bases, err));
    double basis[MAX_BASIS];
    fill_basis(d, point, record % r->series_each, basis);
    array_put(bases, record, basis);
    TRY(term_add_entry(t, point->cell, &record, err));
  }
  return OK;
}

static void release(active_term *t) {
  const receivers *r = t->work;
  free(r->numbered);
  free(r->ends);
  free(r->peaks);
}

static int64_t records_due(const active_term *t, int due) {
  const receivers *r = t->work;
  return r->first[due] * r->series_each;
}

/* The series knows no neighbours. Its slope alone would show a steady acceleration wherever their flux holds a stress
 * in balance, as near a source. So what the last correction added to the velocity counts too, spread over a step. */
static void evaluate(const receivers *r, const double *series, const step_end *last, double share, double step,
                     double values[SAMPLE_VALUES]) {
  const series_value own = series_evaluate(&r->kernel, series, share);
  memcpy(values, own.values, sizeof own.values);
  for (int i = 0; i < 3; i++) {
    values[DISPLACEMENT + i] = last->displacement[i] + step * own.integral[i];
    values[ACCELERATION + i] = (own.rate[i] + series[VX + i] - last->velocity[i]) / step;
    values[ROTATION + i] = 0;
  }
  for (int axis = 0; axis < r->series_each - 1; axis++) {
    const series_value slope = series_evaluate(&r->kernel, series + (1 + axis) * r->series->size, share);
    values[ROTATION + (axis + 2) % 3] += slope.values[VX + (axis + 1) % 3] / 2;
    values[ROTATION + (axis + 1) % 3] -= slope.values[VX + (axis + 2) % 3] / 2;
  }
}

/* One step of a cluster, and the samples that lie in it. */
typedef struct sampled_step {
  int64_t tick, period, first_sample, end_sample;
} sampled_step;

static double interval_of(const active_term *t) { return ((const receiver_set *)t->data)->interval; }

static sampled_step step_at(const active_term *t, int cluster, int64_t tick) {
  const domain *d = t->domain;
  const int64_t period = d->clusters.period[cluster];
  return (sampled_step){tick, period, domain_samples_before(d, interval_of(t), tick),
                        domain_samples_before(d, interval_of(t), tick + period)};
}

/* How much of the step has passed at a sample. */
static double share_at(const active_term *t, const sampled_step *step, int64_t sample) {
  return ((double)sample * interval_of(t) / t->domain->clusters.dt - (double)step->tick) / (double)step->period;
}

static status take_one(const active_term *t, const void *pool, int64_t number, const sampled_step *step, error *err) {
  const sample_sink sink = ((const receiver_set *)t->data)->sink;
  const receivers *r = t->work;
  const int64_t receiver = r->numbered[number];
  const double seconds = (double)step->period * t->domain->clusters.dt;
  double series[SERIES_WITH_ROTATION * MAX_ORDER * COMPONENTS], values[SAMPLE_VALUES];
  if (step->tick >= lts_start(&t->domain->clusters, ((const receiver_set *)t->data)->points[receiver].cell)) {
    tg_unpack(r->program, r->series, pool, number * r->series_each, r->series_each, series);
  } else {
    memset(series, 0, (size_t)(r->series_each * r->series->size) * sizeof *series);
  }
  step_end *last = &r->ends[receiver];
  if (step->tick == 0) memcpy(last->velocity, series + VX, sizeof last->velocity);
  for (int64_t sample = step->first_sample; sample < step->end_sample; sample++) {
    evaluate(r, series, last, share_at(t, step, sample), seconds, values);
    TRY(sink.take(sink.context, receiver, sample, values, err));
  }
  const series_value end = series_evaluate(&r->kernel, series, 1);
  for (int axis = 0; axis < 3; axis++) last->displacement[axis] += seconds * end.integral[axis];
  memcpy(last->velocity, end.values + VX, sizeof last->velocity);
  r->peaks[receiver] = fmax(r->peaks[receiver], vector_length(last->velocity));
  return OK;
}

static status take_samples(active_term *t, int64_t tick, int due, const void *pool, error *err) {
  const receivers *r = t->work;
  for (int k = 0; k < due; k++) {
    if (r->first[k] == r->first[k + 1]) continue;
    const sampled_step step = step_at(t, k, tick);
    for (int64_t number = r->first[k]; number < r->first[k + 1]; number++) TRY(take_one(t, pool, number, &step, err));
  }
  return OK;
}

/* The transpose of sampling a series. `derivative` is [sample][COMPONENTS]. */
static void gather_series(const active_term *t, const sampled_step *step, const double *derivative, double *series) {
  for (int64_t sample = step->first_sample; sample < step->end_sample; sample++) {
    const double share = share_at(t, step, sample);
    double power = 1;
    for (int j = 0; j < t->domain->problem->order; j++, power *= share) {
      for (int c = 0; c < COMPONENTS; c++) series[j * COMPONENTS + c] += power * derivative[sample * COMPONENTS + c];
    }
  }
}

static void give_adjoint_sources(active_term *t, int64_t tick, int due, void *pool) {
  const receivers *r = t->work;
  for (int k = 0; k < due; k++) {
    if (r->first[k] == r->first[k + 1]) continue;
    const sampled_step step = step_at(t, k, tick);
    const int64_t samples = samples_up_to(interval_of(t), t->domain->problem->end_time);
    for (int64_t number = r->first[k]; number < r->first[k + 1]; number++) {
      double series[MAX_ORDER * COMPONENTS] = {0};
      gather_series(t, &step, r->adjoint_sources + r->numbered[number] * samples * COMPONENTS, series);
      tg_pack(r->program, r->series, pool, number, 1, series);
    }
  }
}

static global_id key(const active_term *t, int64_t receiver) {
  const receiver_set *list = t->data;
  return list->ids != NULL ? list->ids[receiver] : receiver;
}

static void get_end(const active_term *t, int64_t receiver, double *numbers) {
  memcpy(numbers, &((const receivers *)t->work)->ends[receiver], sizeof(step_end));
}

static void put_end(active_term *t, int64_t receiver, const double *numbers) {
  memcpy(&((receivers *)t->work)->ends[receiver], numbers, sizeof(step_end));
}

static void get_peak(const active_term *t, int64_t receiver, double *speed) {
  *speed = ((const receivers *)t->work)->peaks[receiver];
}

static void put_peak(active_term *t, int64_t receiver, const double *speed) {
  ((receivers *)t->work)->peaks[receiver] = *speed;
}

static int state_parts(const active_term *t, state_part out[MAX_TERM_PARTS]) {
  const int64_t count = ((const receiver_set *)t->data)->count;
  out[0] = (state_part){"receivers", count, sizeof(step_end) / sizeof(double), .needs_double = true, key, get_end,
                        put_end,     NULL};
  out[1] = (state_part){"receiver_peaks", count, 1, .needs_double = true, key, get_peak, put_peak, NULL};
  return 2;
}

static receivers *work_of(const solver *s) { return terms_find(solver_domain(s), &receivers_term)->work; }

double receivers_peak(const solver *s, int64_t receiver) { return work_of(s)->peaks[receiver]; }

void receivers_set_peak(solver *s, int64_t receiver, double speed) { work_of(s)->peaks[receiver] = speed; }

void receivers_set_adjoint_sources(const solver *s, const double *derivative) {
  work_of(s)->adjoint_sources = derivative;
}

static const term_stream series_stream = {
    .pool = "series", .records = records_due, .give = give_adjoint_sources, .take = take_samples};

const term receivers_term = {
    .name = "receivers",
    .list = "receivers",
    .count_entries = count_entries,
    .work_bytes = sizeof(receivers),
    .plan = plan,
    .release = release,
    .state_parts = state_parts,
    .stream = &series_stream,
};
