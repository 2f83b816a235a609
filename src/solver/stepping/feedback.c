#include "solver/stepping/feedback.h"

#include "base/alloc.h"

#include <stdlib.h>

static int64_t steps_of(const domain *d, int64_t source) {
  return d->end_tick / domain_period(d, d->problem->sources[source].place.cell);
}

double feedback_bytes(const domain *d) {
  double steps = 0;
  for (int64_t i = 0; i < d->problem->source_count; i++) steps += (double)steps_of(d, i);
  return steps * sizeof(double[UNKNOWNS]);
}

status feedback_create(const domain *d, const sources *s, feedback *out, error *err) {
  const problem *p = d->problem;
  *out = (feedback){d, s, .first_step = alloc_array(p->source_count + 1, sizeof *out->first_step)};
  if (out->first_step == NULL) return fail_memory(err);
  for (int64_t i = 0; i < p->source_count; i++) out->first_step[i + 1] = out->first_step[i] + steps_of(d, i);
  out->amounts = alloc_array(out->first_step[p->source_count], sizeof *out->amounts);
  return out->amounts != NULL ? OK : fail_memory(err);
}

void feedback_collect(const feedback *f, int64_t tick, int due, const void *pool) {
  const domain *d = f->domain;
  const cluster_order *order = &f->sources->order;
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
