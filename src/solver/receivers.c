#include "solver/receivers.h"

#include "base/alloc.h"
#include "solver/points.h"

#include <stdlib.h>

static local_index cell_of(const problem *p, int64_t receiver) { return p->receivers[receiver].cell; }

status receivers_create(domain *d, sample_sink sink, receivers *out, error *err) {
  const problem *p = d->problem;
  array *bases = NULL;
  *out = (receivers){.sink = sink, .next_sample = alloc_array(p->receiver_count, sizeof *out->next_sample)};
  status st =
      out->next_sample != NULL ? store_add_pool(&d->store, "basis", p->receiver_count, &bases, err) : fail_memory(err);
  if (st == OK) st = domain_add_residents(d, "receivers", p->receiver_count, cell_of, &out->order, err);
  out->series = backend_argument(&d->backend, CELL_ELASTIC, "series");
  for (int64_t i = 0; i < p->receiver_count && st == OK; i++) {
    double basis[MAX_BASIS];
    points_basis(d->backend.points, p->receivers[out->order.original[i]].barycentric, basis);
    store_put(&d->store, bases, i, basis);
  }
  return st;
}

size_t receivers_bytes(const receivers *r, const domain *d, int due) {
  return tg_bytes(d->backend.waves, r->series, r->order.first[due]);
}

status receivers_collect(receivers *r, const domain *d, const void *pool, int64_t tick, int due, int64_t end_tick,
                         error *err) {
  const problem *p = d->problem;
  const int64_t samples = problem_sample_count(p);
  const double dt = d->clusters.dt;
  for (int k = 0; k < due; k++) {
    const int64_t period = d->clusters.period[k];
    const double until = tick + period < end_tick ? (double)(tick + period) * dt : INFINITY;
    for (int64_t i = r->order.first[k]; i < r->order.first[k + 1]; i++) {
      for (int64_t *n = &r->next_sample[i]; *n < samples && (double)*n * p->sample_interval < until; ++*n) {
        double series[MAX_ORDER * UNKNOWNS], values[SAMPLE_VALUES] = {0};
        tg_unpack(d->backend.waves, r->series, pool, i, 1, series);
        points_sample(d->backend.points, series, ((double)*n * p->sample_interval / dt - (double)tick) / (double)period,
                      values);
        const status st = r->sink.take(r->sink.context, r->order.original[i], *n, values, err);
        if (st != OK) return st;
      }
    }
  }
  return OK;
}

void receivers_free(receivers *r) {
  free(r->order.original);
  free(r->next_sample);
  *r = (receivers){0};
}
