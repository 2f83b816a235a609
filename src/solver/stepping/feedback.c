#include "solver/stepping/feedback.h"

#include "base/alloc.h"

#include <stdlib.h>

static int64_t steps_of(const domain *d, int64_t source, int64_t end_tick) {
  return end_tick / domain_period(d, d->problem->sources[source].place.cell);
}

double feedback_bytes(const domain *d, int64_t end_tick) {
  double steps = 0;
  for (int64_t i = 0; i < d->problem->source_count; i++) steps += (double)steps_of(d, i, end_tick);
  return steps * sizeof(double[UNKNOWNS]);
}

status feedback_create(const domain *d, const sources *s, const receivers *r, int64_t end_tick, feedback *out,
                       error *err) {
  const problem *p = d->problem;
  *out = (feedback){d, s, r, end_tick, .first_step = alloc_array(p->source_count + 1, sizeof *out->first_step)};
  if (out->first_step == NULL) return fail_memory(err);
  for (int64_t i = 0; i < p->source_count; i++) out->first_step[i + 1] = out->first_step[i] + steps_of(d, i, end_tick);
  out->amounts = alloc_array(out->first_step[p->source_count], sizeof *out->amounts);
  return out->amounts != NULL ? OK : fail_memory(err);
}

void feedback_prepare(const feedback *f, int64_t tick, int due, void *pool) {
  const domain *d = f->domain;
  const problem *p = d->problem;
  const residents *order = &f->receivers->order;
  const int64_t samples = problem_sample_count(p);
  for (int k = 0; k < due && samples > 0; k++) {
    const int64_t period = d->clusters.period[k], first = samples_before(p->sample_interval, tick, d->clusters.dt);
    const int64_t end =
        tick + period < f->end_tick ? samples_before(p->sample_interval, tick + period, d->clusters.dt) : samples;
    for (int64_t i = order->first[k]; i < order->first[k + 1]; i++) {
      double series[MAX_ORDER * UNKNOWNS] = {0};
      for (int64_t n = first; n < end && n < samples; n++) {
        const double *seed = f->seeds + (order->original[i] * samples + n) * UNKNOWNS,
                     share = receivers_share(d, n, tick, period);
        double power = 1;
        for (int j = 0; j < p->order; j++, power *= share) {
          for (int u = 0; u < UNKNOWNS; u++) series[j * UNKNOWNS + u] += power * seed[u];
        }
      }
      tg_pack(d->backend.waves, f->receivers->series, pool, i, 1, series);
    }
  }
}

void feedback_collect(const feedback *f, int64_t tick, int due, const void *pool) {
  const domain *d = f->domain;
  const residents *order = &f->sources->order;
  for (int k = 0; k < due; k++) {
    for (int64_t i = order->first[k]; i < order->first[k + 1]; i++)
      tg_unpack(d->backend.waves, f->sources->amount, pool, i, 1,
                f->amounts[f->first_step[order->original[i]] + tick / d->clusters.period[k]]);
  }
}

void feedback_free(feedback *f) {
  free(f->first_step);
  free(f->amounts);
  *f = (feedback){0};
}
