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

static status begin(void *context, error *err) {
  exchange *e = context;
  const int variant = next_variant(e);
  for (int link = 0; link < e->domain->border.link_count; link++)
    e->bytes_sent += (int64_t)e->manifest[leaving(e)].bytes[link][variant];
  e->next_tick += e->backwards ? -e->period : e->period;
  const double start = clock_seconds();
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

/* A GPU leaves the calling thread free to drive the messages, and that thread alone has the card as its own. */
static comm_mode choose_mode(const exchange *e) {
  const comm_mode asked = e->domain->problem->comm_mode;
  if (e->domain->backend.device->is_host) return asked;
  return asked == COMM_AUTO || (asked == COMM_THREAD && e->direct) ? COMM_OVERLAP : asked;
}

static char *message_start(const exchange *e, direction way, int link) {
  return (e->direct ? e->buffer[way].resident : e->buffer[way].host)[0] + e->manifest[way].start[link];
}

static status add_buffers(exchange *e, error *err) {
  const domain *d = e->domain;
  status st = OK;
  for (direction way = 0; way < DIRECTIONS && st == OK && d->border.link_count > 0; way++) {
    e->copies[way] = alloc_array(d->border.link_count, sizeof(byte_range));
    if (e->copies[way] == NULL) return fail_memory(err);
    st = d->backend.device->stage(d->store.device, e->manifest[way].buffer_bytes, &e->buffer[way], err);
  }
  return st;
}

/* Collective. */
static status connect_links(exchange *e, error *err) {
  const domain *d = e->domain;
  const comm *ranks = d->problem->ranks;
  halo_link *links = alloc_array(d->border.link_count, sizeof *links);
  status st = comm_agree(ranks, links != NULL ? add_buffers(e, err) : fail_memory(err), err);
  for (int i = 0; i < d->border.link_count && st == OK; i++) {
    links[i] = (halo_link){d->border.rank[i], message_start(e, OUTGOING, i), message_start(e, INCOMING, i),
                           e->manifest[OUTGOING].bytes[i], e->manifest[INCOMING].bytes[i]};
    for (int k = 0; k < d->clusters.count; k++) {
      const bool crosses = links[i].send_bytes[k] > 0 || links[i].receive_bytes[k] > 0;
      if (crosses && (e->period == 0 || d->clusters.period[k] < e->period)) e->period = d->clusters.period[k];
    }
  }
  if (st == OK) st = halo_create(ranks, choose_mode(e), links, d->border.link_count, d->clusters.count, &e->halo, err);
  free(links);
  return st;
}

status exchange_create(domain *d, exchange *out, error *err) {
  const problem *p = d->problem;
  const bool direct = d->backend.device->is_host || p->gpu_transfer == GPU_TRANSFER_DIRECT ||
                      (p->gpu_transfer == GPU_TRANSFER_AUTO && comm_is_gpu_aware(p->ranks));
  *out = (exchange){.domain = d, .direct = direct};
  status st = manifests_create(d, out->manifest, err);
  if (st == OK) st = connect_links(out, err);
  out->handover = (handover){.copy_count = direct ? 0 : d->border.link_count,
                             .out = out->copies[OUTGOING],
                             .in = out->copies[INCOMING],
                             .begin = begin,
                             .poll = drive,
                             .end = end,
                             .context = out,
                             .blocking = p->comm_mode == COMM_BLOCKING};
  return st;
}

void exchange_seek(exchange *e, int64_t tick, bool backwards) {
  e->backwards = backwards;
  if (e->period > 0) e->next_tick = (divide_up(tick, e->period) - backwards) * e->period;
  e->handover.out = e->copies[leaving(e)];
  e->handover.in = e->copies[backwards ? OUTGOING : INCOMING];
}

const handover *exchange_prepare(exchange *e) {
  const int variant = next_variant(e);
  for (direction way = 0; way < DIRECTIONS; way++) {
    const manifest *m = &e->manifest[way];
    for (int link = 0; link < e->handover.copy_count; link++) {
      e->copies[way][link] = (byte_range){e->buffer[way].host[0] + m->start[link],
                                          e->buffer[way].resident[0] + m->start[link], m->bytes[link][variant]};
    }
  }
  return &e->handover;
}

static void abandon(exchange *e, int64_t end_tick) {
  const domain *d = e->domain;
  const staging *out = &e->buffer[leaving(e)];
  const size_t bytes = e->manifest[leaving(e)].buffer_bytes;
  error later;
  if (e->under_way) end(e, &later);
  while (e->period > 0 && (e->backwards ? e->next_tick >= end_tick : e->next_tick < end_tick)) {
    /* Each time, since the device may still have been writing the last. */
    memset(out->host[0], NAN_BYTE, bytes);
    if (e->direct) d->backend.device->send(d->store.device, out->resident[0], out->host[0], bytes, &later);
    if (begin(e, &later) == OK) end(e, &later);
  }
}

status exchange_settle(exchange *e, status st, int64_t tick, error *err) {
  const comm *ranks = e->domain->problem->ranks;
  if (comm_size(ranks) == 1) return st;
  if (st != OK) abandon(e, tick);
  const double start = clock_seconds();
  st = comm_agree(ranks, st, err);
  e->wait_seconds += clock_seconds() - start;
  return st;
}

void exchange_free(exchange *e) {
  halo_destroy(e->halo);
  for (direction way = 0; way < DIRECTIONS; way++) {
    manifest_free(&e->manifest[way]);
    free(e->copies[way]);
  }
  *e = (exchange){0};
}
