#include "solver/sources.h"

#include "base/alloc.h"
#include "mesh/geometry.h"
#include "solver/points.h"

#include <stdlib.h>

enum { SOURCES_WORTH_THREADS = 1000 };

static local_index cell_of(const problem *p, int64_t source) { return p->sources[source].place.cell; }

/* What a source adds to each unknown, times its delta function, when it releases this share of its whole. */
static void amounts(const problem *p, const point_source *source, double share, double amount[UNKNOWNS]) {
  for (int u = 0; u < VX; u++) amount[u] = -share * source->moment[u];
  for (int u = VX; u < UNKNOWNS; u++) amount[u] = share * source->force[u - VX] / p->materials[source->place.cell].rho;
}

status sources_create(domain *d, sources *out, error *err) {
  const problem *p = d->problem;
  array *deltas = NULL;
  *out = (sources){.amount = backend_argument(&d->backend, CELL_ELASTIC, "amount"),
                   .strengths = alloc_array(p->source_count, sizeof *out->strengths)};
  status st =
      out->strengths != NULL ? store_add_pool(&d->store, "delta", p->source_count, &deltas, err) : fail_memory(err);
  if (st == OK) st = domain_add_residents(d, "sources", p->source_count, cell_of, &out->order, err);

  const int rows = rows_at_order(p->order);
  for (int64_t i = 0; i < p->source_count && st == OK; i++) {
    const point_source *source = &p->sources[out->order.original[i]];
    double delta[MAX_ROWS], whole[UNKNOWNS], q[MAX_COEFFICIENTS];
    points_delta(d->backend.points, source->place.barycentric, mesh_cell_geometry(p->mesh, source->place.cell).volume,
                 delta);
    store_put(&d->store, deltas, i, delta);
    amounts(p, source, 1, whole);
    for (int n = 0; n < UNKNOWNS * rows; n++) q[n] = whole[n / rows] * delta[n % rows];
    out->strengths[i] = sqrt(domain_energy_of(d, source->place.cell, q));
  }
  return st;
}

/* What is added at the end of a step acts half that step late. Reading the time function ahead by all but dt / 2 of
 * that gives every source the same delay, whatever its cluster. */
static double released_by(const domain *d, const point_source *source, int64_t tick) {
  const double ahead = tick == 0 ? 0 : (double)(domain_period(d, source->place.cell) - 1) / 2;
  return time_function_released(&source->time_function, ((double)tick + ahead) * d->clusters.dt);
}

size_t sources_bytes(const sources *s, const domain *d, int due) {
  return tg_bytes(d->backend.waves, s->amount, s->order.first[due]);
}

void sources_prepare(const sources *s, const domain *d, int64_t tick, int due, void *pool) {
  const int64_t count = s->order.first[due];
  if (count == 0) return;
#pragma omp parallel for schedule(static) if (count > SOURCES_WORTH_THREADS)
  for (int64_t i = 0; i < count; i++) {
    const point_source *source = &d->problem->sources[s->order.original[i]];
    const int64_t next = tick + domain_period(d, source->place.cell);
    double amount[UNKNOWNS];
    amounts(d->problem, source, released_by(d, source, next) - released_by(d, source, tick), amount);
    tg_pack(d->backend.waves, s->amount, pool, i, 1, amount);
  }
}

void sources_free(sources *s) {
  free(s->order.original);
  free(s->strengths);
  *s = (sources){0};
}
