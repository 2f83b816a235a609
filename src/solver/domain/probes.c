#include "solver/domain/probes.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { RECORDS_EACH = 2 }; /* For a step's start and for its end. */

static int cluster_of(const domain *d, const face_group *g, int64_t probe) {
  return d->clusters.of_cell[face_group_own_side(g, d->problem->mesh, g->probes[probe].face) / CELL_FACES];
}

/* Record n is 1 at point n. */
static status add_picks(domain *d, const element_set *set, error *err) {
  const int points = set_argument(set, "picked")->size;
  array *picked = NULL;
  TRY(store_add_elements(&d->store, set, "picked", EVERY_PHASE, points, &picked, err));
  double *pick = alloc_array(points, sizeof *pick);
  if (pick == NULL) return fail_memory(err);
  for (int point = 0; point < points; point++) {
    pick[point] = 1;
    array_put(picked, point, pick);
    pick[point] = 0;
  }
  free(pick);
  return OK;
}

static status add_list(domain *d, const face_set *s, int64_t next[LTS_MAX_CLUSTERS], error *err) {
  const face_group *g = s->group;
  list_draft draft = {0};
  status st = OK;
  for (int64_t probe = 0; probe < g->probe_count && st == OK; probe++) {
    const int64_t number = next[cluster_of(d, g, probe)]++;
    d->faces.probes[number] = (numbered_probe){g, probe};
    const int32_t record = (int32_t)(RECORDS_EACH * number);
    const int32_t entry[] = {record, record + 1, g->probes[probe].point};
    st = list_draft_add(&draft, s->element_of[g->probes[probe].face], entry, 3, err);
  }
  if (st == OK) st = store_add_list(&d->store, s->set, "probes", EVERY_PHASE, &draft, err);
  list_draft_free(&draft);
  return st;
}

status probes_create(domain *d, error *err) {
  face_sets *f = &d->faces;
  for (const face_set *s = f->of; s < f->of + f->sets.count; s++) {
    for (int64_t probe = 0; probe < s->group->probe_count; probe++)
      f->first_probe[cluster_of(d, s->group, probe) + 1]++;
  }
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) f->first_probe[k + 1] += f->first_probe[k];
  if (f->first_probe[LTS_MAX_CLUSTERS] == 0) return OK;
  f->probes = alloc_array(f->first_probe[LTS_MAX_CLUSTERS], sizeof *f->probes);
  if (f->probes == NULL) return fail_memory(err);
  TRY(add_picks(d, sets_first_with(&f->sets, "picked"), err));
  int64_t next[LTS_MAX_CLUSTERS];
  memcpy(next, f->first_probe, sizeof next);
  for (const face_set *s = f->of; s < f->of + f->sets.count; s++) {
    if (s->group->probe_count > 0) TRY(add_list(d, s, next, err));
  }
  return OK;
}

size_t probes_bytes(const domain *d, int due) {
  if (d->faces.first_probe[due] == 0) return 0;
  const element_set *set = sets_first_with(&d->faces.sets, PROBED_POOL);
  return tg_bytes(set->program, set_argument(set, PROBED_POOL), RECORDS_EACH * d->faces.first_probe[due]);
}

static status take_one(const domain *d, int64_t number, int64_t tick, int64_t period, const void *pool, error *err) {
  const numbered_probe *at = &d->faces.probes[number];
  const double interval = at->group->probe_interval;
  const int64_t begun = tick - period;
  const int64_t end = domain_samples_before(d, interval, tick);
  const int64_t first = domain_samples_before(d, interval, begun);
  if (first == end) return OK;
  probed_step step = {.seconds = (double)period * d->clusters.dt};
  const element_set *set = sets_first_with(&d->faces.sets, PROBED_POOL);
  const tg_argument *shape = set_argument(set, PROBED_POOL);
  tg_unpack(set->program, shape, pool, RECORDS_EACH * number, 1, step.at_start);
  tg_unpack(set->program, shape, pool, RECORDS_EACH * number + 1, 1, step.at_end);
  for (int64_t sample = first; sample < end; sample++) {
    step.time = (double)sample * interval;
    step.share = (step.time / d->clusters.dt - (double)begun) / (double)period;
    TRY(at->group->take(at->group->context, at->probe, &step, err));
  }
  return OK;
}

status probes_take(const domain *d, int64_t tick, int due, const void *pool, error *err) {
  for (int k = 0; k < due; k++) {
    for (int64_t number = d->faces.first_probe[k]; number < d->faces.first_probe[k + 1]; number++)
      TRY(take_one(d, number, tick, d->clusters.period[k], pool, err));
  }
  return OK;
}
