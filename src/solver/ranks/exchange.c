#include "solver/ranks/exchange.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "lts/schedule.h"

#include <stdlib.h>
#include <string.h>

/* A double or a float that is made of these is a NaN. */
enum { NAN_BYTE = 0xFF };

/* The buffer that is sent. */
static direction leaving(const exchange *e) { return e->backwards ? INCOMING : OUTGOING; }

/* The halo has a variant for each number of clusters that are due. */
static int next_variant(const exchange *e) { return lts_due(&e->domain->clusters, e->next_tick) - 1; }

static bool is_alone(const exchange *e) { return comm_size(e->domain->problem->ranks) == 1; }

static void loop_back(const handover *h, int variant) {
  for (int link = 0; link < h->link_count; link++)
    memcpy(h->in[h->link_count - 1 - link].host, h->out[link].host, h->out[link].bytes[variant]);
}

static status begin(void *context, error *err) {
  exchange *e = context;
  const int variant = next_variant(e);
  e->next_tick += e->backwards ? -e->period : e->period;
  const double start = clock_seconds();
  if (is_alone(e)) loop_back(&e->handover, variant);
  const status st = (e->backwards ? halo_begin_back : halo_begin)(e->halo, variant, err);
  e->wait_seconds += clock_seconds() - start;
  e->under_way = st == OK;
  return st;
}

static void drive(void *context) { halo_poll(((exchange *)context)->halo); }

static status end(void *context, error *err) {
  exchange *e = context;
  const double start = clock_seconds();
  const status st = halo_end(e->halo, err);
  e->wait_seconds += clock_seconds() - start;
  e->under_way = false;
  return st;
}

static status check(void *context, error *err) {
  exchange *e = context;
  e->alarmed = alarm_is_raised(e->alarm);
  return e->alarmed ? fail(err, FAILED, "another rank has failed") : OK;
}

/* A GPU leaves the calling thread free to drive the messages, and that thread alone has the card as its own. */
static comm_mode choose_mode(const exchange *e) {
  const comm_mode asked = e->domain->problem->comm_mode;
  if (e->domain->backend.device->is_host) return asked;
  const bool on_card = e->handover.transfer != GPU_TRANSFER_HOST;
  return asked == COMM_AUTO || (asked == COMM_THREAD && on_card) ? COMM_OVERLAP : asked;
}

static status add_buffers(exchange *e, direction way, error *err) {
  const domain *d = e->domain;
  const halo_plan *m = &e->plan[way];
  if (d->border.link_count == 0) return OK;
  e->links[way] = alloc_array(d->border.link_count, sizeof(link_buffer));
  if (e->links[way] == NULL) return fail_memory(err);
  const status st = d->backend.device->stage(d->store.device, m->buffer_bytes, &e->buffer[way], err);
  for (int i = 0; i < d->border.link_count && st == OK; i++) {
    e->links[way][i] = (link_buffer){is_alone(e) ? 0 : d->border.rank[i], e->buffer[way].host[0] + m->start[i],
                                     e->buffer[way].resident[0] + m->start[i], m->bytes[i]};
  }
  return st;
}

static int64_t find_period(const exchange *e) {
  const domain *d = e->domain;
  for (int k = 0; k < d->clusters.count; k++) {
    for (int i = 0; i < d->border.link_count; i++) {
      if (e->plan[OUTGOING].bytes[i][k] > 0 || e->plan[INCOMING].bytes[i][k] > 0) return d->clusters.period[k];
    }
  }
  return 0;
}

static gpu_transfer transfer_by_mpi(const exchange *e) {
  const problem *p = e->domain->problem;
  if (e->domain->backend.device->is_host) return GPU_TRANSFER_DIRECT;
  if (is_alone(e)) return GPU_TRANSFER_HOST;
  if (p->gpu_transfer != GPU_TRANSFER_AUTO) return p->gpu_transfer;
  return comm_is_gpu_aware(p->ranks) ? GPU_TRANSFER_DIRECT : GPU_TRANSFER_HOST;
}

/* Collective. */
static status choose_transfer(exchange *e, int ranks_per_card, error *err) {
  const domain *d = e->domain;
  const problem *p = d->problem;
  const bool insists = p->gpu_transfer == GPU_TRANSFER_NCCL;
  const bool may = insists || p->gpu_transfer == GPU_TRANSFER_AUTO;
  e->handover.transfer = transfer_by_mpi(e);
  if (!may || d->backend.device->is_host || (is_alone(e) && d->border.link_count == 0)) return OK;
  const status st = ranks_per_card > 1
                        ? fail(&e->why_not_nccl, BAD_INPUT, "NCCL takes no ranks that share a GPU")
                        : d->backend.device->connect(d->store.device, p->ranks, &e->handover, &e->why_not_nccl);
  if (st != OK) return insists ? fail(err, st, "%s; set comm.gpu_transfer to auto", e->why_not_nccl.message) : OK;
  e->handover.transfer = GPU_TRANSFER_NCCL;
  return alarm_create(p->ranks, d->border.rank, is_alone(e) ? 0 : d->border.link_count, &e->alarm, err);
}

/* Collective. */
static status create_halo(exchange *e, error *err) {
  const domain *d = e->domain;
  const comm *ranks = d->problem->ranks;
  const int count = is_alone(e) || exchange_is_by_nccl(e) ? 0 : d->border.link_count;
  const bool direct = e->handover.transfer == GPU_TRANSFER_DIRECT;
  halo_link *links = alloc_array(count, sizeof *links);
  status st = comm_agree(ranks, links != NULL ? OK : fail_memory(err), err);
  for (int i = 0; i < count && st == OK; i++) {
    const link_buffer *out = &e->links[OUTGOING][i];
    const link_buffer *in = &e->links[INCOMING][i];
    links[i] = (halo_link){out->rank, direct ? out->resident : out->host, direct ? in->resident : in->host, out->bytes,
                           in->bytes};
  }
  if (st == OK) st = halo_create(ranks, choose_mode(e), links, count, d->clusters.count, &e->halo, err);
  free(links);
  return st;
}

status exchange_create(domain *d, int ranks_per_card, exchange *out, error *err) {
  const problem *p = d->problem;
  *out = (exchange){.domain = d,
                    .handover = {.link_count = d->border.link_count,
                                 .begin = begin,
                                 .poll = drive,
                                 .end = end,
                                 .check = check,
                                 .context = out,
                                 .blocking = p->comm_mode == COMM_BLOCKING,
                                 .timeout = p->comm_timeout}};
  status st = halo_plans_create(d, out->plan, err);
  for (direction way = 0; way < DIRECTIONS && st == OK; way++)
    st = comm_agree(p->ranks, add_buffers(out, way, err), err);
  if (st != OK) return st;
  out->period = find_period(out);
  exchange_seek(out, 0, false);
  st = choose_transfer(out, ranks_per_card, err);
  return st == OK ? create_halo(out, err) : st;
}

void exchange_seek(exchange *e, int64_t tick, bool backwards) {
  e->backwards = backwards;
  if (e->period > 0) e->next_tick = (divide_up(tick, e->period) - backwards) * e->period;
  e->handover.out = e->links[leaving(e)];
  e->handover.in = e->links[backwards ? OUTGOING : INCOMING];
}

const handover *exchange_prepare(exchange *e, int due) {
  for (int link = 0; link < e->handover.link_count; link++)
    e->bytes_sent += (int64_t)e->handover.out[link].bytes[due - 1];
  return &e->handover;
}

static void abandon(exchange *e, int64_t end_tick) {
  const domain *d = e->domain;
  const staging *out = &e->buffer[leaving(e)];
  const size_t bytes = e->plan[leaving(e)].buffer_bytes;
  error later;
  if (e->under_way) end(e, &later);
  while (e->period > 0 && (e->backwards ? e->next_tick >= end_tick : e->next_tick < end_tick)) {
    /* Each time, since the device may still have been writing the last. */
    memset(out->host[0], NAN_BYTE, bytes);
    if (e->handover.transfer == GPU_TRANSFER_DIRECT)
      d->backend.device->send(d->store.device, out->resident[0], out->host[0], bytes, &later);
    if (begin(e, &later) == OK) end(e, &later);
  }
}

/* The ranks that were only alarmed leave the message to the one that failed. */
static status settle_by_nccl(exchange *e, status st, error *err) {
  const domain *d = e->domain;
  alarm_settle(e->alarm, st != OK ? err : NULL, e->handover.timeout);
  st = comm_agree(d->problem->ranks, e->alarmed ? OK : st, err);
  if (st != OK) d->backend.device->disconnect(d->store.device);
  return st;
}

status exchange_settle(exchange *e, status st, int64_t tick, error *err) {
  const bool by_nccl = exchange_is_by_nccl(e);
  if (is_alone(e) && !by_nccl) return st;
  if (st != OK && !by_nccl) abandon(e, tick);
  const double start = clock_seconds();
  st = by_nccl ? settle_by_nccl(e, st, err) : comm_agree(e->domain->problem->ranks, st, err);
  e->wait_seconds += clock_seconds() - start;
  return st;
}

void exchange_free(exchange *e) {
  halo_destroy(e->halo);
  alarm_destroy(e->alarm);
  for (direction way = 0; way < DIRECTIONS; way++) {
    halo_plan_free(&e->plan[way]);
    free(e->links[way]);
  }
  *e = (exchange){0};
}
