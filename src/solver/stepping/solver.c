/* The calls of solver.h that set a solver up and step it. */
#include "solver/stepping/internal.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/schedule.h"
#include "solver/ranks/peers.h"
#include "solver/stepping/forwards.h"
#include "solver/stepping/watchdog.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

status solver_supports(int order, precision wanted, const char *backend_name, error *err) {
  return backend_choose(backend_name, order, wanted, &(backend){0}, err);
}

unsigned solver_lower_orders(int order, precision wanted, const char *backend_name) {
  backend top, lower;
  error unused;
  unsigned found = 0;
  if (backend_choose(backend_name, order, wanted, &top, &unused) != OK &&
      backend_choose("reference", order, wanted, &top, &unused) != OK)
    return 0;
  for (int n = MIN_ORDER; n < order; n++) found |= backend_at_order(&top, n, &lower, &unused) == OK ? 1U << n : 0;
  return found;
}

void solver_take_card(int order, precision wanted, const char *backend_name) {
  backend b;
  if (backend_choose(backend_name, order, wanted, &b, &(error){""}) == OK && !b.device->is_host)
    b.device->take_card(NULL);
}

static void count_all_flops(solver *s) {
  s->all_flops = cohorts_work_before(&s->cohorts, &s->domain.clusters, s->domain.end_tick).flops;
}

status solver_create_local(const problem *p, bool adjoint, solver *s, error *err) {
  s->ranks = p->ranks;
  s->cells.domain = &s->domain;
  TRY(domain_create(p, adjoint, &s->domain, err));
  TRY(cohorts_find(&s->domain, &s->cohorts, err));
  count_all_flops(s);
  return sampling_create(&s->domain, &s->sampling, err);
}

status solver_connect(solver *s, error *err) {
  domain *d = &s->domain;
  FOR_EACH_TERM(t, d) {
    if (t->term->connect != NULL) t->term->connect(t);
    if (t->term->energy_input != NULL) s->input_norm += t->term->energy_input(t);
  }
  for (int n = 0; n < d->problem->face_group_count; n++) s->input_norm += d->problem->face_groups[n]->energy_input;
  TRY(peers_compare(d, &s->ranks_per_card, err));
  TRY(exchange_create(d, s->ranks_per_card, &s->exchange, err));
  status st = launcher_create(d, &s->exchange, &s->launcher, err);
  if (st == OK) st = reader_create(d, &s->reader, err);
  s->batch_ticks = (int)comm_reduce_integer(s->ranks, COMM_MAX, s->launcher.batch_ticks);
  s->bytes = store_bytes(&d->store);
  s->check_ticks = watchdog_period(&s->launcher);
  return comm_agree(s->ranks, st, err);
}

status solver_create(const problem *p, solver **out, error *err) {
  solver *s = *out = alloc_array(1, sizeof *s);
  status st = comm_agree(p->ranks, s != NULL ? solver_create_local(p, false, s, err) : fail_memory(err), err);
  if (st == OK) st = solver_connect(s, err);
  if (st != OK) {
    solver_destroy(s);
    *out = NULL;
  }
  return st;
}

status solver_verify(const solver *s, error *err) {
  const domain *d = &s->domain;
  if (d->backend.device->is_host) return OK;
  const status st = sets_verify(&d->sets, err);
  return comm_agree(s->ranks, st == OK ? sets_verify(&d->conversions, err) : st, err);
}

static kernel_role next_role(const solver *s) {
  if (s->records) return KERNEL_RECORD;
  return s->predicted ? KERNEL_UPDATE : KERNEL_PREDICT;
}

static status run_batch(solver *s, int64_t most_ticks, error *err) {
  const bool is_half_split = s->domain.split_share < 1; /* Only the first step from a field is: see solver/term.h. */
  const int ticks = launcher_batch_length(&s->launcher, s->tick, is_half_split ? 1 : most_ticks);
  status st = forwards_submit(&s->launcher, next_role(s), s->tick, ticks, err);
  if (st == OK) st = terms_set_split_share(&s->domain, 1, err);
  s->predicted = true;
  s->fetched = false;
  s->tick += ticks;
  /* The host unpacks the samplers' values when the device has the most to do meanwhile. */
  return st == OK && ticks == s->launcher.batch_ticks ? sampling_collect(&s->sampling, &s->reader, err) : st;
}

/* Ranks talk only to their neighbours until the last tick, and learn there whether any has failed. Unless it `drains`
 * the device, that is still at work on the last batch. */
static status run_until(solver *s, int64_t stop, bool drains, error *err) {
  status st = OK;
  while (s->tick < stop && st == OK) st = run_batch(s, stop - s->tick, err);
  if (st == OK) st = sampling_collect(&s->sampling, &s->reader, err);
  if (st == OK && drains) st = launcher_finish(&s->launcher, err);
  s->tick = stop;
  return exchange_settle(&s->exchange, st, stop, err);
}

/* Brings the clusters that are due to the time of the current tick. */
static status catch_up(solver *s, error *err) {
  const status st = s->predicted ? forwards_submit(&s->launcher, KERNEL_CORRECT, s->tick, 1, err) : OK;
  s->predicted = false;
  return st;
}

status solver_synchronise(solver *s, error *err) {
  const lts_clusters *c = &s->domain.clusters;
  if (lts_due(c, s->tick) == c->count) return comm_agree(s->ranks, catch_up(s, err), err);
  return fail(err, FAILED, "the clusters are not at one time at tick %" PRId64, s->tick);
}

/* From one sync tick on. The slots and what the faces keep are not: a prediction writes them anew. */
static bool is_carried(const domain *d, const array *a) {
  FOR_EACH_TERM(t, d) {
    for (int i = 0; i < t->state_count; i++) {
      if (t->state[i] == a) return true;
    }
  }
  return faces_carry(&d->faces, a) || a == domain_unknowns_of(d, a->set);
}

static status move_state(solver *s, status (*move)(const store *, const array *, error *), error *err) {
  const domain *d = &s->domain;
  for (const array *a = d->store.first; a != NULL; a = a->next) {
    if (is_carried(d, a)) TRY(move(&d->store, a, err));
  }
  s->fetched = true;
  return OK;
}

status solver_fetch(solver *s, error *err) {
  TRY(solver_synchronise(s, err));
  return s->fetched ? OK : comm_agree(s->ranks, move_state(s, store_fetch, err), err);
}

status solver_send(solver *s, double split_share, error *err) {
  status st = terms_set_split_share(&s->domain, split_share, err);
  if (st == OK) st = move_state(s, store_send, err);
  return comm_agree(s->ranks, st, err);
}

static status take_samples(solver *s, error *err) {
  status st = catch_up(s, err);
  if (st == OK) st = sampling_take(&s->sampling, &s->reader, s->tick, err);
  return exchange_settle(&s->exchange, st, s->tick, err); /* Another rank may still be waiting for its messages. */
}

/* A probe's samples come when a step has ended, and not when it is predicted. */
static status finish_probes(solver *s, error *err) {
  const lts_clusters *c = &s->domain.clusters;
  if (s->domain.faces.sets.count == 0 || lts_due(c, s->tick) < c->count) return OK;
  status st = catch_up(s, err);
  if (st == OK) st = launcher_finish(&s->launcher, err);
  return comm_agree(s->ranks, st, err);
}

status solver_advance(solver *s, int64_t ticks, error *err) {
  const int64_t end_tick = s->domain.end_tick;
  const int64_t stop = s->tick + min_int64(ticks, end_tick - s->tick);
  status st = OK;
  while (s->tick < stop && st == OK) {
    if (sampling_next_tick(&s->sampling) == s->tick) st = take_samples(s, err);
    const int64_t check = (s->tick / s->check_ticks + 1) * s->check_ticks;
    const int64_t pause = min_int64(check, stop);
    const int64_t next = min_int64(pause, sampling_next_tick(&s->sampling));
    if (st == OK) st = run_until(s, next, next == pause, err);
    if (st == OK) st = sampling_hand_over(&s->sampling, err);
    if (st == OK && (s->tick == check || s->tick == end_tick))
      st = watchdog_check(&s->reader, s->initial_norm + s->input_norm, s->tick, err);
  }
  return st == OK ? finish_probes(s, err) : st;
}

void solver_end_sooner(solver *s) {
  domain *d = &s->domain;
  d->end_tick = lts_sync_tick(&d->clusters, d->problem->end_time);
  count_all_flops(s);
}

solver_report solver_describe(const solver *s) {
  const domain *d = &s->domain;
  const stepping_work done = cohorts_work_before(&s->cohorts, &d->clusters, s->tick);
  const gpu_transfer transfer = s->exchange.handover.transfer;
  return (solver_report){.backend = d->backend.waves->backend,
                         .arch = d->backend.waves->arch,
                         .threads = omp_get_max_threads(),
                         .batch_ticks = s->batch_ticks,
                         .clusters = &d->clusters,
                         .tick = s->tick,
                         .end_tick = d->end_tick,
                         .cell_updates = done.updates,
                         .flops = done.flops,
                         .share_done = s->all_flops > 0 ? done.flops / s->all_flops : 0,
                         .bytes = s->bytes,
                         .halo_bytes = s->exchange.bytes_sent,
                         .wait_seconds = s->exchange.wait_seconds,
                         .comm_mode = halo_mode(s->exchange.halo),
                         .gpu_transfer = d->backend.device->is_host ? GPU_TRANSFER_AUTO : transfer,
                         .why_not_nccl = s->exchange.why_not_nccl.message,
                         .ranks_per_card = s->ranks_per_card};
}

const struct domain *solver_domain(const solver *s) { return &s->domain; }

void solver_destroy(solver *s) {
  if (s == NULL) return;
  launcher_free(&s->launcher);
  exchange_free(&s->exchange);
  sampling_free(&s->sampling);
  free(s->cohorts.of);
  domain_free(&s->domain);
  free(s);
}
