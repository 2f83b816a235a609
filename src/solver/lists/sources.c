#include "solver/lists/sources.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "solver/device/points.h"
#include "solver/lists/release.h"

#include <stdlib.h>
#include <string.h>

enum { MANY_SOURCES = 1000, SOURCES_A_TASK = 256, TRAVEL_SAMPLES = 64 };

typedef struct source_clock {
  double start, end; /* Of its time function. */
  double released;   /* So far. */
} source_clock;

static local_index cell_of(const void *p, int64_t source) { return ((const problem *)p)->sources[source].place.cell; }

/* About how much a function releases in all, forth and back. */
static double travel(const time_function *f, const source_clock *c) {
  double sum = 0, before = 0;
  for (int i = 1; i <= TRAVEL_SAMPLES; i++) {
    const double now = time_function_released(f, c->start + (c->end - c->start) * i / TRAVEL_SAMPLES);
    sum += fabs(now - before), before = now;
  }
  return fmax(1, sum);
}

static void start_source(sources *s, const domain *d, const array *deltas, int64_t i) {
  const problem *p = d->problem;
  const point_source *source = &p->sources[s->order.original[i]];
  const time_function *f = &source->time_function;
  const int rows = rows_at_order(p->order);
  s->clocks[i] = (source_clock){time_function_start(f), time_function_end(f), time_function_released(f, 0)};
  if (s->memories != NULL) s->memories[i] = release_memory(d, source->place.cell, &p->materials[source->place.cell]);
  double delta[MAX_ROWS], whole[UNKNOWNS], q[MAX_COEFFICIENTS];
  points_delta(d->backend.points, source->place.barycentric, mesh_cell_geometry(p->mesh, source->place.cell).volume,
               delta);
  store_put(&d->store, deltas, i, delta);
  release_amounts(p, source, (shares){1, {1, 1}}, whole);
  for (int n = 0; n < UNKNOWNS * rows; n++) q[n] = whole[n / rows] * delta[n % rows];
  const cell_energy e = domain_energy_of(d, source->place.cell, q);
  s->strengths[i] = travel(f, &s->clocks[i]) * sqrt(e.kinetic + e.strain);
}

status sources_create(domain *d, sources *out, error *err) {
  const problem *p = d->problem;
  const bool relaxes = p->attenuation.mechanisms > 0;
  array *deltas = NULL;
  *out = (sources){.amount = backend_argument(&d->backend, CELL_ELASTIC, "amount"),
                   .strengths = alloc_array(p->source_count, sizeof *out->strengths),
                   .clocks = alloc_array(p->source_count, sizeof *out->clocks),
                   .memories = relaxes ? alloc_array(p->source_count, sizeof *out->memories) : NULL,
                   .active = {0, INT64_MAX}};
  if (out->strengths == NULL || out->clocks == NULL || (relaxes && out->memories == NULL)) return fail_memory(err);
  status st = store_add_pool(&d->store, "delta", p->source_count, &deltas, err);
  if (st == OK) st = domain_sort_by_cluster(d, p->source_count, cell_of, p, &out->order, err);
  list_draft drafts[CELL_KINDS] = {{0}};
  for (int64_t i = 0; i < p->source_count && st == OK; i++)
    st = domain_draft_entry(d, drafts, cell_of(p, out->order.original[i]), &(int32_t){(int32_t)i}, 1, err);
  st = domain_add_lists(d, "sources", drafts, st, err);
  if (st != OK) return st;
#pragma omp parallel for schedule(static) if (p->source_count > MANY_SOURCES)
  for (int64_t i = 0; i < p->source_count; i++) start_source(out, d, deltas, i);
  return OK;
}

/* All ranks skip the same ticks, since even adding 0 changes the sign of a zero. */
void sources_agree(sources *s, const domain *d) {
  const problem *p = d->problem;
  if (comm_reduce_integer(p->ranks, COMM_SUM, p->source_count) < MANY_SOURCES) return;
  double start = INFINITY, end = -INFINITY;
  for (int64_t i = 0; i < p->source_count; i++)
    start = fmin(start, s->clocks[i].start), end = fmax(end, s->clocks[i].end);
  start = comm_reduce_real(p->ranks, COMM_MIN, start) / d->clusters.dt;
  end = comm_reduce_real(p->ranks, COMM_MAX, end) / d->clusters.dt;
  const double most = (double)(INT64_MAX / 2);
  s->active[0] = (int64_t)fmax(0, fmin(start, most)) - 2 * d->clusters.period[d->clusters.count - 1];
  if (s->memories == NULL) s->active[1] = (int64_t)fmax(0, fmin(end, most)) + 1;
}

size_t sources_bytes(const sources *s, const domain *d, int due) {
  return tg_bytes(d->backend.waves, s->amount, s->order.first[due]);
}

static shares take_step(sources *s, int64_t i, const point_source *source, double until) {
  const double before = s->clocks[i].released;
  const double share = (s->clocks[i].released = time_function_released(&source->time_function, until)) - before;
  return s->memories != NULL ? release_step(&s->memories[i], share) : (shares){share, {share, share}};
}

/* Most of a large fault is idle at any time, and that costs only a look at its clocks. */
void sources_prepare(sources *s, const domain *d, int64_t tick, int due, void *pool) {
  memset(pool, 0, sources_bytes(s, d, due));
  for (int k = 0; k < due; k++) {
    const int64_t first = s->order.first[k], end = s->order.first[k + 1], period = d->clusters.period[k];
    if (first == end) continue;
    const double from = release_time(d, period, tick), until = release_time(d, period, tick + period);
#pragma omp parallel for schedule(static, SOURCES_A_TASK) if (end - first > MANY_SOURCES)
    for (int64_t i = first; i < end; i++) {
      if (until <= s->clocks[i].start || (from >= s->clocks[i].end && s->memories == NULL)) continue;
      const point_source *source = &d->problem->sources[s->order.original[i]];
      double amount[UNKNOWNS];
      release_amounts(d->problem, source, take_step(s, i, source, until), amount);
      tg_pack(d->backend.waves, s->amount, pool, i, 1, amount);
    }
  }
}

void sources_resume(sources *s, const domain *d, int64_t tick) {
#pragma omp parallel for schedule(static) if (d->problem->source_count > MANY_SOURCES)
  for (int64_t i = 0; i < d->problem->source_count; i++) {
    const point_source *source = &d->problem->sources[s->order.original[i]];
    const int64_t period = domain_period(d, source->place.cell);
    for (int64_t t = s->memories != NULL ? period : tick; t <= tick; t += period)
      take_step(s, i, source, release_time(d, period, t));
  }
}

size_t sources_state_bytes(const sources *s, const domain *d) {
  return (size_t)d->problem->source_count * (sizeof *s->clocks + (s->memories != NULL ? sizeof *s->memories : 0));
}

void sources_save(const sources *s, const domain *d, char *state) {
  const size_t clocks = (size_t)d->problem->source_count * sizeof *s->clocks;
  memcpy(state, s->clocks, clocks);
  if (s->memories != NULL) memcpy(state + clocks, s->memories, sources_state_bytes(s, d) - clocks);
}

void sources_restore(sources *s, const domain *d, const char *state) {
  const size_t clocks = (size_t)d->problem->source_count * sizeof *s->clocks;
  memcpy(s->clocks, state, clocks);
  if (s->memories != NULL) memcpy(s->memories, state + clocks, sources_state_bytes(s, d) - clocks);
}

void sources_free(sources *s) {
  free(s->order.original);
  free(s->strengths);
  free(s->clocks);
  free(s->memories);
  *s = (sources){0};
}
