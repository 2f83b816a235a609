#include "physics/receivers.h"

#include "base/alloc.h"
#include "base/vector.h"
#include "physics/plasticity.h"
#include "physics/series.h"
#include "physics/strain.h"
#include "solver/domain/terms.h"

#include <stdlib.h>
#include <string.h>

/* For rotation, and for the strain of rock that can yield, a receiver's series is followed by those of its derivatives
 * along x, y and z. */
enum { SERIES_WITH_SLOPES = 4 };

/* What a receiver's last series gave at the end of its step. */
typedef struct step_end {
  double displacement[3], velocity[3];
} step_end;

/* Over a step, the velocity changes, and so does its slope times the step. */
enum { OF_VELOCITY = 0, OF_SLOPE = 3, CHANGES = 6, PAST_STEPS = 3 };

/* What the acceleration needs of earlier steps. A checkpoint of version 1 has none of it. */
typedef struct past_steps {
  double slope[3];                     /* The velocity's at the last one's end, times the step. */
  double changes[PAST_STEPS][CHANGES]; /* From the last one back. */
  double count;                        /* Of those that are known. */
} past_steps;

/* The stress does not tell the strain of rock that can yield. That is summed from the slopes of the velocity. */
typedef struct strain_meter {
  strain_gauge gauge;
  double summed[STRESSES]; /* Up to the start of the step. */
} strain_meter;

typedef struct receivers {
  int series_each;
  /* They are numbered by cluster, so that those due at a tick come first. */
  int64_t first[LTS_MAX_CLUSTERS + 1];
  int64_t *numbered; /* The receiver that has each number. */

  const tg_program *program;
  const tg_argument *series;
  series_kernel kernel;
  step_end *ends;       /* In the list's order. */
  double *peaks;        /* Likewise: the greatest speed at any of those ends. */
  past_steps *pasts;    /* Likewise. */
  strain_meter *meters; /* Likewise, or NULL without strain. */
  const active_term *plasticity;
  const double *adjoint_sources;
} receivers;

static int series_each(const receiver_set *list, const problem *p) {
  const bool has_slopes = list->rotation || (list->strain && problem_term_data(p, &plasticity_term) != NULL);
  return has_slopes ? SERIES_WITH_SLOPES : 1;
}

static void count_entries(const void *data, const problem *p, int32_t *entries) {
  const receiver_set *list = data;
  for (int64_t i = 0; i < list->count; i++) entries[list->points[i].cell] += series_each(list, p);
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

static status make_meters(const active_term *t, error *err) {
  const problem *p = t->domain->problem;
  const receiver_set *list = t->data;
  receivers *r = t->work;
  r->plasticity = terms_find(t->domain, &plasticity_term);
  r->meters = alloc_array(list->count, sizeof *r->meters);
  if (r->meters == NULL) return fail_memory(err);
  for (int64_t i = 0; i < list->count; i++) {
    const mesh_point *point = &list->points[i];
    strain_gauge *g = &r->meters[i].gauge;
    strain_gauge_make(problem_attenuation(p), &p->materials[point->cell], g);
    if (g->mechanisms == 0 || list->first_memory.size == 0) continue;
    double position[3];
    mesh_cell_position(p->mesh, point->cell, point->barycentric, position);
    list->first_memory.evaluate(list->first_memory.context, point->cell, position, (double *)g->memory);
  }
  return OK;
}

static status plan(active_term *t, error *err) {
  domain *d = t->domain;
  const receiver_set *list = t->data;
  const element_set *set = sets_first_with(&d->sets, "series");
  receivers *r = t->work;
  *r = (receivers){.series_each = domain_has_adjoints(d) ? 1 : series_each(list, d->problem),
                   .numbered = alloc_array(list->count, sizeof *r->numbered),
                   .program = set->program,
                   .series = set_argument(set, "series"),
                   .kernel = series_kernel_of(d->backend.points),
                   .ends = alloc_array(list->count, sizeof *r->ends),
                   .peaks = alloc_array(list->count, sizeof *r->peaks),
                   .pasts = alloc_array(list->count, sizeof *r->pasts)};
  if (r->numbered == NULL || r->ends == NULL || r->peaks == NULL || r->pasts == NULL) return fail_memory(err);
  if (list->strain) TRY(make_meters(t, err));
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
  free(r->pasts);
  free(r->meters);
}

static int64_t records_due(const active_term *t, int due) {
  const receivers *r = t->work;
  return r->first[due] * r->series_each;
}

/* The series knows no neighbours. Its slope alone would show a steady acceleration wherever their flux holds a stress
 * in balance, as near a source. So what the last correction added to the velocity counts too, spread over a step.
 * The slope's own jump is spread likewise, or it would be left as a sawtooth. The displacement loses the ripple that
 * the velocity's sawtooth gives it, which is 0 at both ends of a step. */
static void evaluate(const receivers *r, const double *series, int64_t receiver, double share, double step,
                     const double alternation[CHANGES], double values[SAMPLE_VALUES]) {
  const step_end *last = &r->ends[receiver];
  const series_value own = series_evaluate(&r->kernel, series, share);
  memcpy(values, own.values, sizeof own.values);
  for (int i = 0; i < 3; i++) {
    const double jump = series[VX + i] - last->velocity[i];
    const double bend = series[COMPONENTS + VX + i] - r->pasts[receiver].slope[i] - alternation[OF_SLOPE + i];
    values[DISPLACEMENT + i] = last->displacement[i] + step * (own.integral[i] + jump * share * (share - 1) / 2);
    values[ACCELERATION + i] = (own.rate[i] + jump - alternation[OF_VELOCITY + i] + bend * (share - 0.5)) / step;
    values[ROTATION + i] = 0;
  }
  for (int axis = 0; axis < r->series_each - 1; axis++) {
    const series_value slope = series_evaluate(&r->kernel, series + (1 + axis) * r->series->size, share);
    values[ROTATION + (axis + 2) % 3] += slope.values[VX + (axis + 1) % 3] / 2;
    values[ROTATION + (axis + 1) % 3] -= slope.values[VX + (axis + 2) % 3] / 2;
  }
}

/* A neighbour with twice the step hands on its sawtooth, which makes a cell's steps differ by turns. An eighth of the
 * third difference of their changes is all of that, and (2 pi f step)^3 / 8 of a wave. */
static void find_alternation(const past_steps *past, const double now[CHANGES], double alternation[CHANGES]) {
  const double(*before)[CHANGES] = past->changes;
  for (int i = 0; i < CHANGES; i++) alternation[i] = (now[i] - before[2][i] + 3 * (before[1][i] - before[0][i])) / 8;
}

static void remember(past_steps *past, const double slope[3], const double changes[CHANGES]) {
  memcpy(past->slope, slope, sizeof past->slope);
  memmove(past->changes + 1, past->changes, (PAST_STEPS - 1) * sizeof *past->changes);
  memcpy(past->changes[0], changes, sizeof *past->changes);
  past->count += past->count < PAST_STEPS;
}

static bool can_yield(const active_term *t, int64_t receiver) {
  const receivers *r = t->work;
  return r->plasticity != NULL && term_is_in(r->plasticity, ((const receiver_set *)t->data)->points[receiver].cell);
}

/* Adds the strain of a share of a step. */
static void add_from_slopes(const receivers *r, const double *series, double share, double step,
                            double strain[STRESSES]) {
  for (int axis = 0; axis < 3; axis++) {
    const series_value slope = series_evaluate(&r->kernel, series + (1 + axis) * r->series->size, share);
    for (int i = 0; i < 3; i++) strain[stress_of_axes[i][axis]] += step * slope.integral[i] / (i == axis ? 1 : 2);
  }
}

static void evaluate_strain(const active_term *t, int64_t receiver, const double *series, double share, double step,
                            double values[SAMPLE_VALUES]) {
  const receivers *r = t->work;
  if (r->meters == NULL) {
    memset(values + STRAIN, 0, STRESSES * sizeof *values);
  } else if (can_yield(t, receiver)) {
    memcpy(values + STRAIN, r->meters[receiver].summed, sizeof r->meters->summed);
    add_from_slopes(r, series, share, step, values + STRAIN);
  } else {
    strain_gauge_read(&r->meters[receiver].gauge, values, values + STRAIN);
  }
}

/* The mechanisms of Q act before each step, and for half of the first. */
static void begin_strain(strain_meter *meter, const double *series, bool is_first, double step) {
  strain_gauge_relax(&meter->gauge, is_first ? step / 2 : step, series);
  if (is_first) strain_gauge_read(&meter->gauge, series, meter->summed);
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
  double series[SERIES_WITH_SLOPES * MAX_ORDER * COMPONENTS], values[SAMPLE_VALUES];
  if (step->tick >= lts_start(&t->domain->clusters, ((const receiver_set *)t->data)->points[receiver].cell)) {
    tg_unpack(r->program, r->series, pool, number * r->series_each, r->series_each, series);
  } else {
    memset(series, 0, (size_t)(r->series_each * r->series->size) * sizeof *series);
  }
  step_end *last = &r->ends[receiver];
  past_steps *past = &r->pasts[receiver];
  if (step->tick == 0) memcpy(last->velocity, series + VX, sizeof last->velocity);
  if (past->count == 0) memcpy(past->slope, series + COMPONENTS + VX, sizeof past->slope);
  const series_value end = series_evaluate(&r->kernel, series, 1);
  double changes[CHANGES], alternation[CHANGES] = {0};
  for (int i = 0; i < 3; i++) {
    changes[OF_VELOCITY + i] = end.values[VX + i] - last->velocity[i];
    changes[OF_SLOPE + i] = end.rate[i] - past->slope[i];
  }
  const bool has_longer_steps = step->period < lts_sync_period(&t->domain->clusters);
  if (has_longer_steps && past->count == PAST_STEPS) find_alternation(past, changes, alternation);
  if (r->meters != NULL) begin_strain(&r->meters[receiver], series, step->tick == 0, seconds);
  for (int64_t sample = step->first_sample; sample < step->end_sample; sample++) {
    const double share = share_at(t, step, sample);
    evaluate(r, series, receiver, share, seconds, alternation, values);
    evaluate_strain(t, receiver, series, share, seconds, values);
    TRY(sink.take(sink.context, receiver, sample, values, err));
  }
  if (r->meters != NULL && can_yield(t, receiver)) add_from_slopes(r, series, 1, seconds, r->meters[receiver].summed);
  for (int axis = 0; axis < 3; axis++) last->displacement[axis] += seconds * end.integral[axis];
  memcpy(last->velocity, end.values + VX, sizeof last->velocity);
  remember(past, end.rate, changes);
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

static void get_past(const active_term *t, int64_t receiver, double *numbers) {
  memcpy(numbers, &((const receivers *)t->work)->pasts[receiver], sizeof(past_steps));
}

static void put_past(active_term *t, int64_t receiver, const double *numbers) {
  memcpy(&((receivers *)t->work)->pasts[receiver], numbers, sizeof(past_steps));
}

static size_t memory_bytes(const active_term *t) {
  return (size_t)problem_attenuation(t->domain->problem)->mechanisms * STRESSES * sizeof(double);
}

static void get_strain(const active_term *t, int64_t receiver, double *numbers) {
  const strain_meter *meter = &((const receivers *)t->work)->meters[receiver];
  memcpy(numbers, meter->summed, sizeof meter->summed);
  memcpy(numbers + STRESSES, meter->gauge.memory, memory_bytes(t));
}

static void put_strain(active_term *t, int64_t receiver, const double *numbers) {
  strain_meter *meter = &((receivers *)t->work)->meters[receiver];
  memcpy(meter->summed, numbers, sizeof meter->summed);
  memcpy(meter->gauge.memory, numbers + STRESSES, memory_bytes(t));
}

static int state_parts(const active_term *t, state_part out[MAX_TERM_PARTS]) {
  const int64_t count = ((const receiver_set *)t->data)->count;
  enum { END_SIZE = sizeof(step_end) / sizeof(double), PAST_SIZE = sizeof(past_steps) / sizeof(double) };
  out[0] = (state_part){"receivers", count, END_SIZE, .needs_double = true, key, get_end, put_end, NULL};
  out[1] = (state_part){"receiver_peaks", count, 1, .needs_double = true, key, get_peak, put_peak, NULL};
  out[2] = (state_part){"receiver_slopes", count, PAST_SIZE, .needs_double = true, key, get_past, put_past, NULL};
  if (!((const receiver_set *)t->data)->strain) return 3;
  const int size = STRESSES + (int)(memory_bytes(t) / sizeof(double));
  out[3] = (state_part){"receiver_strain", count, size, .needs_double = true, key, get_strain, put_strain, NULL};
  return 4;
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
