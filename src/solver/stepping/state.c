/* The calls of solver.h that take a run's state out as records, and put it into another solver. */
#include "solver/stepping/internal.h"

#include "lts/schedule.h"

#include <inttypes.h>
#include <string.h>

static void get_cell(const active_term *t, int64_t cell, double *numbers) {
  memset(numbers, 0, (size_t)(COMPONENTS * rows_at_order(t->domain->problem->order)) * sizeof *numbers);
  terms_read_cell(t->domain, (local_index)cell, 0, numbers);
}

static void put_cell(active_term *t, int64_t cell, const double *numbers) {
  domain_write_cell(t->domain, (local_index)cell, numbers);
}

int solver_state_parts(solver *s, state_part out[MAX_STATE_PARTS]) {
  const problem *p = s->domain.problem;
  out[0] = (state_part){.name = CELLS_PART,
                        .size = COMPONENTS * rows_at_order(p->order),
                        .count = p->mesh->cell_count,
                        .get = get_cell,
                        .put = put_cell,
                        .owner = &s->cells};
  int count = 1;
  FOR_EACH_TERM(t, &s->domain) count += term_state_parts(t, out + count);
  for (int n = 0; n < s->domain.faces.sets.count; n++) out[count++] = faces_state_part(&s->domain.faces.of[n]);
  return count;
}

static status read_faces(const domain *d, const face_set *of, const char *name, double *values, error *err) {
  const array *a = store_find(&d->store, of->set, name, 0);
  TRY(store_fetch(&d->store, a, err));
  for (int64_t face = 0; face < of->group->count; face++)
    array_get(a, of->element_of[face], values + face * a->shape->size);
  return OK;
}

status solver_read_faces(solver *s, const face_group *group, const char *name, double *values, error *err) {
  TRY(solver_synchronise(s, err));
  const face_set *of = s->domain.faces.of;
  while (of->group != group) of++;
  return comm_agree(s->ranks, read_faces(&s->domain, of, name, values, err), err);
}

status solver_save(solver *s, double *norm_bound, error *err) {
  *norm_bound = s->initial_norm;
  return solver_fetch(s, err);
}

status solver_resume(solver *s, int64_t tick, double norm_bound, error *err) {
  const domain *d = &s->domain;
  if (s->tick != 0 || tick < 0 || tick > d->end_tick || lts_due(&d->clusters, tick) != d->clusters.count)
    return fail(err, FAILED, "the run cannot go on from tick %" PRId64, tick);
  s->tick = tick;
  s->initial_norm = norm_bound;
  exchange_seek(&s->exchange, tick, false);
  streams_resume(&s->launcher.streams, tick);
  sampling_resume(&s->sampling, tick);
  const bool starts_from_field = tick == 0 && norm_bound > 0;
  return solver_send(s, starts_from_field ? 0.5 : 1, err);
}
