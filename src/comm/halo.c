#include "comm/halo.h"

#include "base/alloc.h"
#include "comm/progress_thread.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct span {
  uintptr_t start, end;
} span;

struct halo {
  const transport *transport;
  comm_mode mode;
  int variants;
  batch **batches; /* For each variant, and then for each the other way. NULL if it has no message. */
  batch *under_way;
  progress_thread *thread; /* In COMM_THREAD, if there are links. */
  span send, receive;      /* Around the buffers of all links. */
};

static _Atomic(const halo *) newest;

static void widen(span *s, const void *data, size_t bytes) {
  const uintptr_t start = (uintptr_t)data;
  if (bytes == 0) return;
  if (s->end == 0 || start < s->start) s->start = start;
  if (start + bytes > s->end) s->end = start + bytes;
}

static bool spans(span s, const void *address) { return (uintptr_t)address >= s.start && (uintptr_t)address < s.end; }

bool halo_is_moving(const void *address) {
  const halo *h = newest;
  return h != NULL && h->under_way != NULL && (spans(h->send, address) || spans(h->receive, address));
}

static comm_mode choose_mode(const comm *ranks, comm_mode asked) {
  const bool can_thread = ranks != NULL && ranks->takes_threads;
  if (asked == COMM_AUTO) return can_thread && ranks->spare_core ? COMM_THREAD : COMM_OVERLAP;
  return asked == COMM_THREAD && !can_thread ? COMM_OVERLAP : asked;
}

static status check_links(const comm *ranks, const halo_link *links, int link_count, error *err) {
  for (int i = 0; i < link_count; i++) {
    const int other = links[i].rank;
    if (other >= 0 && other < comm_size(ranks) && other != comm_rank(ranks)) continue;
    return fail(err, FAILED, "internal error: rank %d has a link to rank %d", comm_rank(ranks), other);
  }
  return OK;
}

/* A link that carries nothing leaves 0, as does no link. */
static void hash_lengths(const size_t *bytes, int variants, uint64_t *hash) {
  for (int v = 0; v < variants; v++) *hash = *hash * UINT64_C(0x9e3779b97f4a7c15) + bytes[v];
}

/* Ends that disagree would hang or cut a message in the middle of a run, so they compare a hash of their lengths.
 * `lengths` has room for two for each rank. */
static status check_lengths(const comm *ranks, const halo_link *links, int link_count, int variants, uint64_t *lengths,
                            error *err) {
  uint64_t *offered = lengths;
  uint64_t *arriving = lengths + comm_size(ranks);
  for (int i = 0; i < link_count; i++) hash_lengths(links[i].send_bytes, variants, &offered[links[i].rank]);
  ranks->transport->swap_counts(ranks->transport, (const int64_t *)offered, (int64_t *)arriving);
  uint64_t *expected = offered;
  for (int rank = 0; rank < ranks->size; rank++) expected[rank] = 0;
  for (int i = 0; i < link_count; i++) hash_lengths(links[i].receive_bytes, variants, &expected[links[i].rank]);
  for (int rank = 0; rank < ranks->size; rank++) {
    if (expected[rank] == arriving[rank]) continue;
    return fail(err, FAILED, "internal error: rank %d expects other messages than rank %d sends", ranks->rank, rank);
  }
  return OK;
}

static status make_batches(halo *h, const halo_link *links, int link_count, error *err) {
  message *messages = alloc_array(2 * (int64_t)link_count, sizeof *messages);
  status st = messages != NULL ? OK : fail_memory(err);
  for (int v = 0; v < 2 * h->variants && st == OK; v++) {
    const bool back = v >= h->variants;
    int count = 0;
    for (const halo_link *l = links; l < links + link_count; l++) {
      const size_t in = l->receive_bytes[v % h->variants];
      const size_t out = l->send_bytes[v % h->variants];
      if (in > 0) messages[count++] = (message){l->rank, !back, l->receive, in};
      if (out > 0) messages[count++] = (message){l->rank, back, l->send, out};
      widen(&h->receive, l->receive, in);
      widen(&h->send, l->send, out);
    }
    if (count == 0) continue;
    h->batches[v] = h->transport->batch_create(h->transport, messages, count, CHANNEL_HALO);
    if (h->batches[v] == NULL) st = fail_memory(err);
  }
  free(messages);
  return st;
}

static status connect_links(halo *h, const comm *ranks, const halo_link *links, int link_count, error *err) {
  uint64_t *lengths = alloc_array(2 * (int64_t)ranks->size, sizeof *lengths);
  status st = comm_agree(ranks, lengths != NULL ? OK : fail_memory(err), err);
  if (st == OK) st = check_lengths(ranks, links, link_count, h->variants, lengths, err);
  free(lengths);
  h->transport = ranks->transport;
  if (st == OK && link_count > 0) st = make_batches(h, links, link_count, err);
  if (st == OK && link_count > 0 && h->mode == COMM_THREAD) {
    st = progress_thread_create(h->transport, ranks->spare_core, &h->thread, err);
  }
  return comm_agree(ranks, st, err);
}

status halo_create(const comm *ranks, comm_mode mode, const halo_link *links, int link_count, int variants, halo **out,
                   error *err) {
  halo *h = calloc(1, sizeof *h);
  if (h != NULL) {
    *h = (halo){
        .mode = choose_mode(ranks, mode), .variants = variants, .batches = alloc_array(2 * variants, sizeof(batch *))};
  }
  status st = h != NULL && h->batches != NULL ? check_links(ranks, links, link_count, err) : fail_memory(err);
  st = comm_agree(ranks, st, err);
  if (st == OK && comm_size(ranks) > 1) st = connect_links(h, ranks, links, link_count, err);
  if (st != OK) halo_destroy(h);
  *out = st == OK ? h : NULL;
  newest = *out;
  return st;
}

static void finish(halo *h) {
  if (h->under_way == NULL) return;
  if (h->thread != NULL)
    progress_thread_finish(h->thread);
  else
    h->transport->batch_wait(h->under_way);
  h->under_way = NULL;
}

static status begin(halo *h, int variant, bool back, error *err) {
  if (variant < 0 || variant >= h->variants || h->under_way != NULL) {
    return fail(err, FAILED, "internal error: exchange %d of %d cannot begin now", variant, h->variants);
  }
  h->under_way = h->batches[variant + back * h->variants];
  if (h->under_way == NULL) return OK;
  if (h->thread != NULL)
    progress_thread_start(h->thread, h->under_way);
  else
    h->transport->batch_start(h->under_way);
  if (h->mode == COMM_BLOCKING) finish(h);
  return OK;
}

status halo_begin(halo *h, int variant, error *err) { return begin(h, variant, false, err); }
status halo_begin_back(halo *h, int variant, error *err) { return begin(h, variant, true, err); }

status halo_end(halo *h, error *err) {
  (void)err;
  finish(h);
  return OK;
}

void halo_poll(halo *h) {
  if (h->mode == COMM_OVERLAP && h->under_way != NULL && h->transport->batch_test(h->under_way)) h->under_way = NULL;
}

comm_mode halo_mode(const halo *h) { return h->mode; }

void halo_destroy(halo *h) {
  if (h == NULL) return;
  finish(h);
  if (newest == h) newest = NULL;
  progress_thread_destroy(h->thread);
  for (int v = 0; h->transport != NULL && v < 2 * h->variants; v++) h->transport->batch_destroy(h->batches[v]);
  free(h->batches);
  free(h);
}
