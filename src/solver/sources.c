#include "solver/sources.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "solver/attenuation.h"
#include "solver/points.h"

#include <stdlib.h>
#include <string.h>

enum { MANY_SOURCES = 1000, TRAVEL_SAMPLES = 64 };

typedef struct source_clock {
  double start, end; /* Of its time function. */
  double released;   /* So far. */
} source_clock;

/* In a cell with a Q, the mechanisms relax the stress that a source has taken as well as the cell's own. That part of
 * their memory has the source's shape, so one number for each says all: its share of the moment's isotropic part, and
 * of the deviator. What they gain, the source takes from the cell too. */
typedef struct source_memory {
  double weight[2][MAX_MECHANISMS], loss[MAX_MECHANISMS], held[2][MAX_MECHANISMS];
} source_memory;

/* Of the whole source, within a step. */
typedef struct shares {
  double force, moment[2];
} shares;

static local_index cell_of(const problem *p, int64_t source) { return p->sources[source].place.cell; }

/* What a source adds to each unknown, times its delta function. */
static void amounts(const problem *p, const point_source *source, shares share, double amount[UNKNOWNS]) {
  const double extra =
      (share.moment[0] - share.moment[1]) * (source->moment[SXX] + source->moment[SYY] + source->moment[SZZ]) / 3;
  for (int u = 0; u < VX; u++) amount[u] = -share.moment[1] * source->moment[u] - (u <= SZZ ? extra : 0);
  for (int u = VX; u < UNKNOWNS; u++)
    amount[u] = share.force * source->force[u - VX] / p->materials[source->place.cell].rho;
}

/* What is added at the end of a step acts half that step late. Reading the time function ahead by all but dt / 2 of
 * that gives every source the same delay, whatever its cluster. */
static double reading_time(const domain *d, const point_source *source, int64_t tick) {
  const double ahead = tick == 0 ? 0 : (double)(domain_period(d, source->place.cell) - 1) / 2;
  return ((double)tick + ahead) * d->clusters.dt;
}

/* About how much a function releases in all, forth and back. */
static double travel(const time_function *f, const source_clock *c) {
  double sum = 0, before = 0;
  for (int i = 1; i <= TRAVEL_SAMPLES; i++) {
    const double now = time_function_released(f, c->start + (c->end - c->start) * i / TRAVEL_SAMPLES);
    sum += fabs(now - before), before = now;
  }
  return fmax(1, sum);
}

static source_memory start_memory(const domain *d, local_index cell) {
  const attenuation *a = &d->problem->attenuation;
  source_memory memory = {0};
  if (!material_attenuates(&d->problem->materials[cell])) return memory;
  const relaxation_weights y = attenuation_weights(a, &d->problem->materials[cell]);
  memcpy(memory.weight[0], y.bulk, sizeof y.bulk);
  memcpy(memory.weight[1], y.shear, sizeof y.shear);
  for (int m = 0; m < a->mechanisms; m++) memory.loss[m] = -expm1(-a->omega[m] * domain_step(d, cell));
  return memory;
}

static void start_source(sources *s, const domain *d, const array *deltas, int64_t i) {
  const problem *p = d->problem;
  const point_source *source = &p->sources[s->order.original[i]];
  const time_function *f = &source->time_function;
  const int rows = rows_at_order(p->order);
  s->clocks[i] = (source_clock){time_function_start(f), time_function_end(f), time_function_released(f, 0)};
  if (s->memories != NULL) s->memories[i] = start_memory(d, source->place.cell);
  double delta[MAX_ROWS], whole[UNKNOWNS], q[MAX_COEFFICIENTS];
  points_delta(d->backend.points, source->place.barycentric, mesh_cell_geometry(p->mesh, source->place.cell).volume,
               delta);
  store_put(&d->store, deltas, i, delta);
  amounts(p, source, (shares){1, {1, 1}}, whole);
  for (int n = 0; n < UNKNOWNS * rows; n++) q[n] = whole[n / rows] * delta[n % rows];
  s->strengths[i] = travel(f, &s->clocks[i]) * sqrt(domain_energy_of(d, source->place.cell, q));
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
  if (st == OK) st = domain_add_residents(d, "sources", p->source_count, cell_of, &out->order, err);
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

/* Returns what the mechanisms gain in a step, in whose middle the source has released this much. */
static double relax(source_memory *memory, int part, int mechanisms, double released) {
  double whole = released, gained = 0;
  for (int m = 0; m < mechanisms; m++) whole += memory->held[part][m];
  for (int m = 0; m < mechanisms; m++) {
    const double gain = memory->loss[m] * (memory->weight[part][m] * whole - memory->held[part][m]);
    memory->held[part][m] += gain, gained += gain;
  }
  return gained;
}

static shares take_step(sources *s, const domain *d, int64_t i, const point_source *source, int64_t tick) {
  source_clock *c = &s->clocks[i];
  const double before = c->released, until = reading_time(d, source, tick + domain_period(d, source->place.cell));
  if (until > c->start && reading_time(d, source, tick) < c->end)
    c->released = time_function_released(&source->time_function, until);
  const double share = c->released - before;
  shares out = {share, {share, share}};
  for (int part = 0; part < 2 && s->memories != NULL; part++)
    out.moment[part] += relax(&s->memories[i], part, d->problem->attenuation.mechanisms, before + share / 2);
  return out;
}

void sources_prepare(sources *s, const domain *d, int64_t tick, int due, void *pool) {
  const int64_t count = s->order.first[due];
  if (count == 0) return;
#pragma omp parallel for schedule(static) if (count > MANY_SOURCES)
  for (int64_t i = 0; i < count; i++) {
    const point_source *source = &d->problem->sources[s->order.original[i]];
    double amount[UNKNOWNS];
    amounts(d->problem, source, take_step(s, d, i, source, tick), amount);
    tg_pack(d->backend.waves, s->amount, pool, i, 1, amount);
  }
}

void sources_resume(sources *s, const domain *d, int64_t tick) {
#pragma omp parallel for schedule(static) if (d->problem->source_count > MANY_SOURCES)
  for (int64_t i = 0; i < d->problem->source_count; i++) {
    const point_source *source = &d->problem->sources[s->order.original[i]];
    for (int64_t t = 0; t < tick && s->memories != NULL; t += domain_period(d, source->place.cell))
      take_step(s, d, i, source, t);
    s->clocks[i].released = time_function_released(&source->time_function, reading_time(d, source, tick));
  }
}

void sources_free(sources *s) {
  free(s->order.original);
  free(s->strengths);
  free(s->clocks);
  free(s->memories);
  *s = (sources){0};
}
