#include "solver/solver.h"

#include "base/alloc.h"
#include "lts/schedule.h"
#include "mesh/geometry.h"
#include "solver/flops.h"
#include "solver/peers.h"
#include "solver/points.h"
#include "solver/total.h"
#include "solver/watchdog.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

struct solver {
  const comm *ranks;
  domain domain;
  sources sources;
  receivers receivers;
  exchange exchange;
  launcher launcher;
  int batch_ticks, ranks_per_card;
  int64_t tick, end_tick, check_ticks, updates;
  double flops, step_flops[LTS_MAX_CLUSTERS], initial_energy, source_strength;
  bool predicted; /* The steps that end at `tick` still lack their correction. */
  bool fetched;   /* The host's copy of the solution is up to date. */
};

status solver_supports(int order, precision wanted, const char *backend_name, error *err) {
  return backend_choose(backend_name, order, wanted, &(backend){0}, err);
}

static status create_part(const problem *p, sample_sink samples, solver *s, error *err) {
  s->ranks = p->ranks;
  status st = domain_create(p, &s->domain, err);
  if (st == OK) st = sources_create(&s->domain, &s->sources, err);
  if (st == OK) st = receivers_create(&s->domain, samples, &s->receivers, err);
  if (st == OK) s->end_tick = lts_sync_tick(&s->domain.clusters, p->end_time);
  for (int k = 0; st == OK && k < s->domain.clusters.count; k++) s->step_flops[k] = flops_of_cluster(&s->domain, k);
  return st;
}

static status join_parts(solver *s, error *err) {
  domain *d = &s->domain;
  status st = peers_compare(d, &s->ranks_per_card, err);
  if (st == OK) st = exchange_create(d, &s->exchange, err);
  if (st != OK) return st;
  st = launcher_create(d, &s->sources, &s->receivers, &s->exchange, s->end_tick, &s->launcher, err);
  s->batch_ticks = (int)comm_reduce_integer(s->ranks, COMM_MAX, s->launcher.batch_ticks);
  s->check_ticks = watchdog_period(&s->launcher);
  s->source_strength = total_of(s->ranks, s->sources.strengths, d->problem->source_count);
  return comm_agree(s->ranks, st, err);
}

status solver_create(const problem *p, sample_sink samples, solver **out, error *err) {
  solver *s = *out = alloc_array(1, sizeof *s);
  status st = comm_agree(p->ranks, s != NULL ? create_part(p, samples, s, err) : fail_memory(err), err);
  if (st == OK) st = join_parts(s, err);
  if (st != OK) solver_destroy(s), *out = NULL;
  return st;
}

status solver_verify(const solver *s, error *err) {
  const domain *d = &s->domain;
  return comm_agree(s->ranks, d->backend.device->is_host ? OK : backend_verify(&d->backend, d->problem->order, err),
                    err);
}

status solver_set_field(solver *s, field initial, error *err) {
  if (s->tick != 0) return fail(err, FAILED, "the initial field can be set only before the first step");
  const domain *d = &s->domain;
  double nodes[MAX_ROWS][4];
  points_nodes(d->backend.points, nodes);
  for (local_index cell = 0; cell < d->problem->mesh->cell_count; cell++) {
    double nodal[MAX_ROWS][UNKNOWNS] = {{0}}, q[MAX_COEFFICIENTS];
    for (int n = 0; n < rows_at_order(d->problem->order); n++) {
      double position[3];
      mesh_cell_position(d->problem->mesh, cell, nodes[n], position);
      initial.evaluate(initial.context, cell, position, nodal[n]);
    }
    points_interpolate(d->backend.points, nodal[0], q);
    domain_write_cell(d, cell, q);
  }
  status st = OK;
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++)
    st = store_send(&d->store, store_find(&d->store, kind, "q", 0), err);
  s->fetched = true;
  st = comm_agree(s->ranks, st, err);
  return st == OK ? solver_energy(s, &s->initial_energy, err) : st;
}

static status run_batch(solver *s, int ticks, error *err) {
  const domain *d = &s->domain;
  const status st = launcher_submit(&s->launcher, s->predicted ? KERNEL_UPDATE : KERNEL_PREDICT, s->tick, ticks, err);
  if (st != OK) return st;
  s->predicted = true;
  s->fetched = false;
  for (int i = 0; i < ticks; i++, s->tick++) {
    for (int k = lts_due(&d->clusters, s->tick) - 1; k >= 0; k--) {
      for (cell_kind kind = 0; kind < CELL_KINDS; kind++) s->updates += d->layout.kind[kind].cells[k];
      s->flops += s->step_flops[k];
    }
  }
  return OK;
}

/* Ranks talk only to their neighbours until the last tick, and learn there whether any has failed. */
static status run_until(solver *s, int64_t stop, error *err) {
  status st = OK;
  while (s->tick < stop && st == OK)
    st = run_batch(s, launcher_batch_length(&s->launcher, s->tick, stop - s->tick), err);
  if (st == OK) st = launcher_finish(&s->launcher, err);
  s->tick = stop;
  return exchange_settle(&s->exchange, st, stop, err);
}

status solver_advance(solver *s, int64_t ticks, error *err) {
  const int64_t stop = ticks < s->end_tick - s->tick ? s->tick + ticks : s->end_tick;
  status st = OK;
  while (s->tick < stop && st == OK) {
    const int64_t check = (s->tick / s->check_ticks + 1) * s->check_ticks;
    st = run_until(s, check < stop ? check : stop, err);
    if (st == OK && (s->tick == check || s->tick == s->end_tick))
      st = watchdog_check(&s->launcher, sqrt(s->initial_energy) + s->source_strength, s->tick, err);
  }
  return st;
}

solver_report solver_describe(const solver *s) {
  const domain *d = &s->domain;
  const gpu_transfer transfer = s->exchange.direct ? GPU_TRANSFER_DIRECT : GPU_TRANSFER_HOST;
  return (solver_report){.backend = d->backend.waves->backend,
                         .arch = d->backend.waves->arch,
                         .threads = omp_get_max_threads(),
                         .batch_ticks = s->batch_ticks,
                         .clusters = &d->clusters,
                         .tick = s->tick,
                         .end_tick = s->end_tick,
                         .cell_updates = s->updates,
                         .flops = s->flops,
                         .bytes = store_bytes(&d->store),
                         .halo_bytes = s->exchange.bytes_sent,
                         .wait_seconds = s->exchange.wait_seconds,
                         .comm_mode = halo_mode(s->exchange.halo),
                         .gpu_transfer = d->backend.device->is_host ? GPU_TRANSFER_AUTO : transfer,
                         .ranks_per_card = s->ranks_per_card};
}

/* Brings every cell to the time of the current tick, and to the host. */
static status synchronise(solver *s, error *err) {
  const lts_clusters *c = &s->domain.clusters;
  if (lts_due(c, s->tick) != c->count)
    return fail(err, FAILED, "the clusters are not at one time at tick %" PRId64, s->tick);
  const domain *d = &s->domain;
  status st = s->predicted ? launcher_submit(&s->launcher, KERNEL_CORRECT, s->tick, 1, err) : OK;
  s->predicted = false;
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK && !s->fetched; kind++) {
    st = store_fetch(&d->store, store_find(&d->store, kind, "q", 0), 0, d->layout.kind[kind].elements, err);
  }
  s->fetched = st == OK;
  return comm_agree(s->ranks, st, err);
}

status solver_energy(solver *s, double *energy, error *err) {
  status st = synchronise(s, err);
  if (st != OK) return st;
  const local_index count = s->domain.problem->mesh->cell_count;
  double *of_cell = alloc_array(count, sizeof *of_cell);
  st = comm_agree(s->ranks, of_cell != NULL ? OK : fail_memory(err), err);
  if (st != OK) {
    free(of_cell);
    return st;
  }
#pragma omp parallel for schedule(static)
  for (local_index cell = 0; cell < count; cell++) {
    double q[MAX_COEFFICIENTS];
    domain_read_cell(&s->domain, cell, q);
    of_cell[cell] = domain_energy_of(&s->domain, cell, q);
  }
  *energy = total_of(s->ranks, of_cell, count);
  free(of_cell);
  return OK;
}

status solver_values(solver *s, int64_t count, const mesh_point *points, double *values, error *err) {
  const status st = synchronise(s, err);
  double q[MAX_COEFFICIENTS];
  for (int64_t i = 0; i < count && st == OK; i++) {
    if (i == 0 || points[i].cell != points[i - 1].cell) domain_read_cell(&s->domain, points[i].cell, q);
    points_evaluate(s->domain.backend.points, points[i].barycentric, q, values + i * UNKNOWNS);
  }
  return st;
}

void solver_destroy(solver *s) {
  if (s == NULL) return;
  launcher_free(&s->launcher);
  exchange_free(&s->exchange);
  receivers_free(&s->receivers);
  sources_free(&s->sources);
  domain_free(&s->domain);
  free(s);
}
