/* Keeps what a run backwards gives at the sources. */
#include "physics/source_cells.h"

#include "base/alloc.h"

#include <string.h>

static int64_t entries_of(const sources *s, int cluster) {
  return s->first_entry[cluster + 1] - s->first_entry[cluster];
}
static int64_t steps_of(const domain *d, int cluster) { return d->end_tick / d->clusters.period[cluster]; }

static double *derivatives_at(const sources *s, int cluster, int64_t step) {
  return s->derivatives[cluster] + step * entries_of(s, cluster) * COMPONENTS;
}

double sources_adjoint_bytes(const active_term *t) {
  double records = 0;
  for (int k = 0; k < t->domain->clusters.count; k++)
    records += (double)steps_of(t->domain, k) * (double)entries_of(t->work, k);
  return records * sizeof(double[COMPONENTS]);
}

status sources_prepare_adjoint(active_term *t, error *err) {
  sources *s = t->work;
  for (int k = 0; k < t->domain->clusters.count; k++) {
    s->derivatives[k] = alloc_array(steps_of(t->domain, k) * entries_of(s, k), sizeof(double[COMPONENTS]));
    if (s->derivatives[k] == NULL) return fail_memory(err);
  }
  return OK;
}

status sources_take_derivatives(active_term *t, int64_t tick, int due, const void *pool, error *err) {
  const sources *s = t->work;
  (void)err;
  for (int k = 0; k < due; k++) {
    double *kept = derivatives_at(s, k, tick / t->domain->clusters.period[k]);
    tg_unpack(s->program, s->amount, pool, s->first_entry[k], entries_of(s, k), kept);
  }
  return OK;
}

void sources_derivative(const domain *d, int64_t source, int shape, int64_t step, double derivative[COMPONENTS]) {
  const sources *s = terms_find(d, &sources_term)->work;
  const member *m = &s->members[s->member_of[source]];
  const int cluster = d->clusters.of_cell[m->source->place.cell];
  const int rows = rows_at_order(d->problem->order);
  const double *own =
      derivatives_at(s, cluster, step) + (member_entry(m, shape) - s->first_entry[cluster]) * COMPONENTS;
  if (m->delta == NULL) {
    memcpy(derivative, own, COMPONENTS * sizeof *own);
    return;
  }
  memset(derivative, 0, COMPONENTS * sizeof *derivative);
  for (int row = 0; row < rows; row++) {
    for (int c = 0; c < COMPONENTS; c++) derivative[c] += m->delta[shape * rows + row] * own[row * COMPONENTS + c];
  }
}
