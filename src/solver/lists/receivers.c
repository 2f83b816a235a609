#include "solver/lists/receivers.h"

#include "base/alloc.h"
#include "solver/device/points.h"

#include <stdlib.h>
#include <string.h>

static int series_each(const problem *p) { return p->rotation ? 4 : 1; }
static local_index cell_of(const problem *p, int64_t series) { return p->receivers[series / series_each(p)].cell; }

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
                     .next_sample = alloc_array(p->receiver_count, sizeof *out->next_sample),
                     .ends = alloc_array(p->receiver_count, sizeof *out->ends)};
  if (out->next_sample == NULL || out->ends == NULL) return fail_memory(err);
  status st = store_add_pool(&d->store, "basis", count, &bases, err);
  if (st == OK) st = domain_add_residents(d, "receivers", count, cell_of, &out->order, err);
  for (int64_t i = 0; i < count && st == OK; i++) {
    double basis[MAX_BASIS];
    fill_basis(d, out->order.original[i], basis);
    store_put(&d->store, bases, i, basis);
  }
  return st;
}

size_t receivers_bytes(const receivers *r, const domain *d, int due) {
  return tg_bytes(d->backend.waves, r->series, r->order.first[due]);
}

/* `series` is the receiver's own, and with rotation those of its derivatives.
 *
 * The series knows no neighbours. Its slope alone would show a steady acceleration wherever their flux holds a stress
 * in balance, as near a source. So what the last correction added to the velocity counts too, spread over a step. */
static void evaluate(const domain *d, const double *series, const step_end *last, double share, double step,
                     double values[SAMPLE_VALUES]) {
  const series_value own = points_sample(d->backend.points, series, share);
  memcpy(values, own.values, sizeof own.values);
  for (int i = 0; i < 3; i++) {
    values[DISPLACEMENT + i] = last->displacement[i] + step * own.integral[i];
    values[ACCELERATION + i] = (own.rate[i] + series[VX + i] - last->velocity[i]) / step;
    values[ROTATION + i] = 0;
  }
  for (int axis = 0; axis < 3 && d->problem->rotation; axis++) {
    const series_value slope =
        points_sample(d->backend.points, series + (1 + axis) * d->problem->order * UNKNOWNS, share);
    values[ROTATION + (axis + 2) % 3] += slope.values[VX + (axis + 1) % 3] / 2;
    values[ROTATION + (axis + 1) % 3] -= slope.values[VX + (axis + 2) % 3] / 2;
  }
}

status receivers_collect(receivers *r, const domain *d, const void *pool, int64_t tick, int due, int64_t end_tick,
                         error *err) {
  const problem *p = d->problem;
  const int64_t samples = problem_sample_count(p);
  const double dt = d->clusters.dt;
  for (int k = 0; k < due; k++) {
    const int64_t period = d->clusters.period[k];
    const double until = tick + period < end_tick ? (double)(tick + period) * dt : INFINITY, step = (double)period * dt;
    for (int64_t i = r->order.first[k]; i < r->order.first[k + 1]; i += series_each(p)) {
      const int64_t receiver = r->order.original[i] / series_each(p);
      double series[4 * MAX_ORDER * UNKNOWNS], values[SAMPLE_VALUES];
      tg_unpack(d->backend.waves, r->series, pool, i, series_each(p), series);
      step_end *last = &r->ends[receiver];
      if (tick == 0) memcpy(last->velocity, series + VX, sizeof last->velocity);
      for (int64_t *n = &r->next_sample[receiver]; *n < samples && (double)*n * p->sample_interval < until; ++*n) {
        evaluate(d, series, last, receivers_share(d, *n, tick, period), step, values);
        const status st = r->sink.take(r->sink.context, receiver, *n, values, err);
        if (st != OK) return st;
      }
      const series_value end = points_sample(d->backend.points, series, 1);
      for (int axis = 0; axis < 3; axis++) last->displacement[axis] += step * end.integral[axis];
      memcpy(last->velocity, end.values + VX, sizeof last->velocity);
    }
  }
  return OK;
}

void receivers_resume(receivers *r, const domain *d, int64_t tick) {
  for (int64_t i = 0; i < d->problem->receiver_count; i++)
    r->next_sample[i] = samples_before(d->problem->sample_interval, tick, d->clusters.dt);
}

void receivers_free(receivers *r) {
  free(r->order.original);
  free(r->next_sample);
  free(r->ends);
  *r = (receivers){0};
}
