#include "solver/lists/receivers.h"

#include "base/alloc.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

enum { SERIES_WITH_ROTATION = 4 };

static int series_each(const problem *p) { return p->rotation ? SERIES_WITH_ROTATION : 1; }

static local_index cell_of(const void *context, int64_t series) {
  const problem *p = context;
  return p->receivers[series / series_each(p)].cell;
}

static void fill_basis(const domain *d, int64_t series, double *basis) {
  const problem *p = d->problem;
  const mesh_point *point = &p->receivers[series / series_each(p)];
  const int axis = (int)(series % series_each(p)) - 1;
  if (axis < 0) {
    points_basis(d->backend.points, point->barycentric, basis);
    return;
  }
  const cell_geometry g = mesh_cell_geometry(p->mesh, point->cell);
  const double direction[] = {g.gradient[0][axis], g.gradient[1][axis], g.gradient[2][axis], g.gradient[3][axis]};
  points_basis_slope(d->backend.points, point->barycentric, direction, basis);
}

status receivers_create(domain *d, sample_sink sink, receivers *out, error *err) {
  const problem *p = d->problem;
  const int64_t count = p->receiver_count * series_each(p);
  array *bases = NULL;
  *out = (receivers){.sink = sink,
                     .series = backend_argument(&d->backend, CELL_ELASTIC, "series"),
                     .sampler = points_sampler(d->backend.points),
                     .ends = alloc_array(p->receiver_count, sizeof *out->ends),
                     .peaks = alloc_array(p->receiver_count, sizeof *out->peaks)};
  if (out->ends == NULL || out->peaks == NULL) return fail_memory(err);
  status st = store_add_pool(&d->store, "basis", count, &bases, err);
  if (st == OK) st = domain_sort_by_cluster(d, count, cell_of, p, &out->order, err);
  list_draft drafts[CELL_KINDS] = {{0}};
  for (int64_t i = 0; i < count && st == OK; i++) {
    double basis[MAX_BASIS];
    fill_basis(d, out->order.original[i], basis);
    store_put(&d->store, bases, i, basis);
    st = domain_draft_entry(d, drafts, cell_of(p, out->order.original[i]), &(int32_t){(int32_t)i}, 1, err);
  }
  return domain_add_lists(d, "receivers", drafts, st, err);
}

size_t receivers_bytes(const receivers *r, const domain *d, int due) {
  return tg_bytes(d->backend.waves, r->series, r->order.first[due]);
}

/* `series` is the receiver's own, and with rotation those of its derivatives.
 *
 * The series knows no neighbours. Its slope alone would show a steady acceleration wherever their flux holds a stress
 * in balance, as near a source. So what the last correction added to the velocity counts too, spread over a step. */
static void evaluate(const receivers *r, const domain *d, const double *series, const step_end *last, double share,
                     double step, double values[SAMPLE_VALUES]) {
  const series_value own = points_sample(&r->sampler, series, share);
  memcpy(values, own.values, sizeof own.values);
  for (int i = 0; i < 3; i++) {
    values[DISPLACEMENT + i] = last->displacement[i] + step * own.integral[i];
    values[ACCELERATION + i] = (own.rate[i] + series[VX + i] - last->velocity[i]) / step;
    values[ROTATION + i] = 0;
  }
  for (int axis = 0; axis < 3 && d->problem->rotation; axis++) {
    const series_value slope = points_sample(&r->sampler, series + (1 + axis) * d->problem->order * UNKNOWNS, share);
    values[ROTATION + (axis + 2) % 3] += slope.values[VX + (axis + 1) % 3] / 2;
    values[ROTATION + (axis + 1) % 3] -= slope.values[VX + (axis + 2) % 3] / 2;
  }
}

/* One step of a cluster, and the samples that lie in it. */
typedef struct sampled_step {
  int64_t tick, period, first_sample, end_sample;
} sampled_step;

static sampled_step step_at(const domain *d, int cluster, int64_t tick) {
  const int64_t period = d->clusters.period[cluster];
  const double interval = d->problem->sample_interval;
  return (sampled_step){tick, period, domain_samples_before(d, interval, tick),
                        domain_samples_before(d, interval, tick + period)};
}

/* How much of the step has passed at a sample. */
static double share_at(const domain *d, const sampled_step *step, int64_t sample) {
  return ((double)sample * d->problem->sample_interval / d->clusters.dt - (double)step->tick) / (double)step->period;
}

static status collect_one(receivers *r, const domain *d, const void *pool, int64_t number, const sampled_step *step,
                          error *err) {
  const int64_t receiver = r->order.original[number] / series_each(d->problem);
  const double seconds = (double)step->period * d->clusters.dt;
  double series[SERIES_WITH_ROTATION * MAX_ORDER * UNKNOWNS], values[SAMPLE_VALUES];
  tg_unpack(d->backend.waves, r->series, pool, number, series_each(d->problem), series);
  step_end *last = &r->ends[receiver];
  if (step->tick == 0) memcpy(last->velocity, series + VX, sizeof last->velocity);
  for (int64_t sample = step->first_sample; sample < step->end_sample; sample++) {
    evaluate(r, d, series, last, share_at(d, step, sample), seconds, values);
    const status st = r->sink.take(r->sink.context, receiver, sample, values, err);
    if (st != OK) return st;
  }
  const series_value end = points_sample(&r->sampler, series, 1);
  for (int axis = 0; axis < 3; axis++) last->displacement[axis] += seconds * end.integral[axis];
  memcpy(last->velocity, end.values + VX, sizeof last->velocity);
  r->peaks[receiver] = fmax(r->peaks[receiver], vector_length(last->velocity));
  return OK;
}

status receivers_collect(receivers *r, const domain *d, const void *pool, int64_t tick, int due, error *err) {
  status st = OK;
  for (int k = 0; k < due && d->problem->receiver_count > 0; k++) {
    const sampled_step step = step_at(d, k, tick);
    for (int64_t i = r->order.first[k]; i < r->order.first[k + 1] && st == OK; i += series_each(d->problem))
      st = collect_one(r, d, pool, i, &step, err);
  }
  return st;
}

void receivers_seed(const receivers *r, const domain *d, const double *seeds, int64_t tick, int due, void *pool) {
  const problem *p = d->problem;
  for (int k = 0; k < due && p->receiver_count > 0; k++) {
    const sampled_step step = step_at(d, k, tick);
    for (int64_t i = r->order.first[k]; i < r->order.first[k + 1]; i++) {
      const double *own = seeds + r->order.original[i] * problem_sample_count(p) * UNKNOWNS;
      double series[MAX_ORDER * UNKNOWNS] = {0};
      for (int64_t sample = step.first_sample; sample < step.end_sample; sample++) {
        const double share = share_at(d, &step, sample);
        double power = 1;
        for (int j = 0; j < p->order; j++, power *= share) {
          for (int u = 0; u < UNKNOWNS; u++) series[j * UNKNOWNS + u] += power * own[sample * UNKNOWNS + u];
        }
      }
      tg_pack(d->backend.waves, r->series, pool, i, 1, series);
    }
  }
}

void receivers_free(receivers *r) {
  free(r->order.original);
  free(r->ends);
  free(r->peaks);
  *r = (receivers){0};
}
