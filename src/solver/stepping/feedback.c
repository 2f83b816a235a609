#include "solver/stepping/feedback.h"

#include "base/alloc.h"

#include <stdlib.h>

static int64_t entries_of(const sources *s, int cluster) {
  return s->first_entry[cluster + 1] - s->first_entry[cluster];
}
static int64_t steps_of(const domain *d, int cluster) { return d->end_tick / d->clusters.period[cluster]; }

static double *step_of(const feedback *f, int cluster, int64_t step) {
  return f->amounts[cluster] + step * entries_of(f->sources, cluster) * UNKNOWNS;
}

double feedback_bytes(const domain *d, const sources *s) {
  double records = 0;
  for (int k = 0; k < d->clusters.count; k++) records += (double)steps_of(d, k) * (double)entries_of(s, k);
  return records * sizeof(double[UNKNOWNS]);
}

status feedback_create(const domain *d, const sources *s, feedback *out, error *err) {
  *out = (feedback){.domain = d, .sources = s};
  for (int k = 0; k < d->clusters.count; k++) {
    out->amounts[k] = alloc_array(steps_of(d, k) * entries_of(s, k), sizeof(double[UNKNOWNS]));
    if (out->amounts[k] == NULL) return fail_memory(err);
  }
  return OK;
}

void feedback_collect(const feedback *f, int64_t tick, int due, const void *pool) {
  const domain *d = f->domain;
  const sources *s = f->sources;
  for (int k = 0; k < due; k++)
    tg_unpack(d->backend.waves, s->amount, pool, s->first_entry[k], entries_of(s, k),
              step_of(f, k, tick / d->clusters.period[k]));
}

void feedback_of_source(const feedback *f, int64_t source, int64_t step, double derivative[UNKNOWNS]) {
  const domain *d = f->domain;
  const int cluster = d->clusters.of_cell[d->problem->sources[source].place.cell];
  sources_chain(f->sources, d, source, step_of(f, cluster, step), derivative);
}

void feedback_free(feedback *f) {
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) free(f->amounts[k]);
  *f = (feedback){0};
}
