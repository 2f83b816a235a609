/* The calls of solver.h that set a solver up and step it. */
#include "solver/stepping/internal.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "comm/total.h"
#include "lts/schedule.h"
#include "solver/domain/flops.h"
#include "solver/ranks/peers.h"
#include "solver/stepping/watchdog.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

status solver_supports(int order, precision wanted, const char *backend_name, error *err) {
  return backend_choose(backend_name, order, wanted, &(backend){0}, err);
}

void solver_take_card(int order, precision wanted, const char *backend_name) {
  backend b;
  if (backend_choose(backend_name, order, wanted, &b, &(error){""}) == OK && !b.device->is_host)
    b.device->take_card(NULL);
}

status solver_create_local(const problem *p, sample_sink samples, bool adjoint, solver *s, error *err) {
  s->ranks = p->ranks;
  status st = domain_create(p, adjoint, &s->domain, err);
  if (st == OK) st = sources_create(&s->domain, &s->sources, err);
  if (st == OK) st = receivers_create(&s->domain, samples, &s->receivers, err);
  if (st == OK) st = losses_create(&s->domain, &s->losses, err);
  if (st == OK) st = compensation_create(&s->domain, err);
  if (st == OK) st = watch_create(&s->domain, &s->watch, err);
  if (st == OK) st = surveys_create(&s->domain, &s->losses, samples, &s->surveys, err);
  for (int k = 0; st == OK && k < s->domain.clusters.count; k++) s->step_flops[k] = flops_of_cluster(&s->domain, k);
  return st;
}

status solver_connect(solver *s, error *err) {
  domain *d = &s->domain;
  sources_agree(&s->sources, d);
  status st = peers_compare(d, &s->ranks_per_card, err);
  if (st == OK) st = exchange_create(d, s->ranks_per_card, &s->exchange, err);
  if (st != OK) return st;
  st = launcher_create(d, &s->sources, &s->receivers, &s->exchange, &s->launcher, err);
  if (st == OK) st = reader_create(d, &s->reader, err);
  s->batch_ticks = (int)comm_reduce_integer(s->ranks, COMM_MAX, s->launcher.batch_ticks);
  s->check_ticks = watchdog_period(&s->launcher);
  s->source_strength = total_of(s->ranks, s->sources.strengths, d->problem->source_count);
  return comm_agree(s->ranks, st, err);
}

status solver_create(const problem *p, sample_sink samples, solver **out, error *err) {
  solver *s = *out = alloc_array(1, sizeof *s);
  status st = comm_agree(p->ranks, s != NULL ? solver_create_local(p, samples, false, s, err) : fail_memory(err), err);
  if (st == OK) st = solver_connect(s, err);
  if (st != OK) {
    solver_destroy(s);
    *out = NULL;
  }
  return st;
}

status solver_verify(const solver *s, error *err) {
  const domain *d = &s->domain;
  return comm_agree(s->ranks, d->backend.device->is_host ? OK : backend_verify(&d->backend, d->problem->order, err),
                    err);
}

static status run_batch(solver *s, int64_t most_ticks, error *err) {
  const bool half_loss = s->losses.share < 1; /* Of the first step from a field: see losses.h. */
  const int ticks = launcher_batch_length(&s->launcher, s->tick, half_loss ? 1 : most_ticks);
  const kernel_role role = s->records ? KERNEL_RECORD : s->predicted ? KERNEL_UPDATE : KERNEL_PREDICT;
  status st = launcher_submit(&s->launcher, role, s->tick, ticks, err);
  if (st == OK) st = losses_set_share(&s->losses, &s->domain, 1, err);
  s->predicted = true;
  s->fetched = false;
  s->tick += ticks;
  /* The host unpacks surveys when the device has the most to do meanwhile. */
  return st == OK && ticks == s->launcher.batch_ticks ? surveys_collect(&s->surveys, &s->reader, err) : st;
}

/* Ranks talk only to their neighbours until the last tick, and learn there whether any has failed. Unless it `drains`
 * the device, that is still at work on the last batch. */
static status run_until(solver *s, int64_t stop, bool drains, error *err) {
  status st = OK;
  while (s->tick < stop && st == OK) st = run_batch(s, stop - s->tick, err);
  if (st == OK) st = surveys_collect(&s->surveys, &s->reader, err);
  if (st == OK && drains) st = launcher_finish(&s->launcher, err);
  s->tick = stop;
  return exchange_settle(&s->exchange, st, stop, err);
}

/* Brings the clusters that are due to the time of the current tick. */
static status catch_up(solver *s, error *err) {
  const status st = s->predicted ? launcher_submit(&s->launcher, KERNEL_CORRECT, s->tick, 1, err) : OK;
  s->predicted = false;
  return st;
}

status solver_synchronise(solver *s, error *err) {
  const lts_clusters *c = &s->domain.clusters;
  if (lts_due(c, s->tick) == c->count) return comm_agree(s->ranks, catch_up(s, err), err);
  return fail(err, FAILED, "the clusters are not at one time at tick %" PRId64, s->tick);
}

status solver_fetch(solver *s, error *err) {
  const domain *d = &s->domain;
  status st = solver_synchronise(s, err);
  if (st != OK || s->fetched) return st;
  st = losses_fetch(&s->losses, d, err);
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++)
    st = store_fetch_all(&d->store, store_find(&d->store, kind, "q", 0), err);
  s->fetched = st == OK;
  return comm_agree(s->ranks, st, err);
}

status solver_send(solver *s, error *err) {
  const domain *d = &s->domain;
  status st = losses_send(&s->losses, d, err);
  for (cell_kind kind = 0; kind < CELL_KINDS && st == OK; kind++)
    st = store_send(&d->store, store_find(&d->store, kind, "q", 0), err);
  s->fetched = true;
  return comm_agree(s->ranks, st, err);
}

static status take_surveys(solver *s, error *err) {
  status st = catch_up(s, err);
  if (st == OK) st = surveys_take(&s->surveys, &s->reader, s->tick, err);
  return exchange_settle(&s->exchange, st, s->tick, err); /* Another rank may still be waiting for its messages. */
}

status solver_advance(solver *s, int64_t ticks, error *err) {
  const int64_t end_tick = s->domain.end_tick, stop = s->tick + min_int64(ticks, end_tick - s->tick);
  status st = OK;
  while (s->tick < stop && st == OK) {
    if (surveys_next_tick(&s->surveys) == s->tick) st = take_surveys(s, err);
    const int64_t check = (s->tick / s->check_ticks + 1) * s->check_ticks;
    const int64_t pause = min_int64(check, stop), next = min_int64(pause, surveys_next_tick(&s->surveys));
    if (st == OK) st = run_until(s, next, next == pause, err);
    if (st == OK) st = surveys_hand_over(&s->surveys, err);
    if (st == OK && (s->tick == check || s->tick == end_tick))
      st = watchdog_check(&s->reader, s->initial_strength + s->source_strength, s->tick, err);
  }
  return st;
}

void solver_end_sooner(solver *s) {
  domain *d = &s->domain;
  d->end_tick = lts_sync_tick(&d->clusters, d->problem->end_time);
}

solver_report solver_describe(const solver *s) {
  const domain *d = &s->domain;
  int64_t updates = 0;
  double flops = 0;
  for (int k = 0; k < d->clusters.count; k++) {
    const int64_t steps = divide_up(s->tick, d->clusters.period[k]);
    for (cell_kind kind = 0; kind < CELL_KINDS; kind++) updates += steps * d->layout.kind[kind].cells[k];
    flops += (double)steps * s->step_flops[k];
  }
  const gpu_transfer transfer = s->exchange.handover.transfer;
  return (solver_report){.backend = d->backend.waves->backend,
                         .arch = d->backend.waves->arch,
                         .threads = omp_get_max_threads(),
                         .batch_ticks = s->batch_ticks,
                         .clusters = &d->clusters,
                         .tick = s->tick,
                         .end_tick = d->end_tick,
                         .cell_updates = updates,
                         .flops = flops,
                         .bytes = store_bytes(&d->store),
                         .halo_bytes = s->exchange.bytes_sent,
                         .wait_seconds = s->exchange.wait_seconds,
                         .comm_mode = halo_mode(s->exchange.halo),
                         .gpu_transfer = d->backend.device->is_host ? GPU_TRANSFER_AUTO : transfer,
                         .why_not_nccl = s->exchange.why_not_nccl.message,
                         .ranks_per_card = s->ranks_per_card};
}

void solver_destroy(solver *s) {
  if (s == NULL) return;
  launcher_free(&s->launcher);
  exchange_free(&s->exchange);
  surveys_free(&s->surveys);
  losses_free(&s->losses);
  receivers_free(&s->receivers);
  sources_free(&s->sources);
  domain_free(&s->domain);
  free(s);
}
