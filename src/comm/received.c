/* The collectives of comm.h whose lengths vary. All come down to comm_all_to_all. */
#include "comm/comm.h"

#include "base/alloc.h"
#include "comm/transport.h"

#include <stdlib.h>
#include <string.h>

void comm_received_free(comm_received *p) {
  free(p->items);
  free(p->counts);
  *p = (comm_received){0};
}

/* Copies what this rank sends to itself, and lists the rest. `messages` has room for two for each rank. */
static int address(const comm *ranks, const char *items, const int64_t *counts, size_t item_bytes,
                   const comm_received *to, message *messages) {
  int count = 0;
  size_t sent = 0, arrived = 0;
  for (int rank = 0; rank < comm_size(ranks); rank++) {
    const size_t going = (size_t)counts[rank] * item_bytes;
    const size_t coming = (size_t)to->counts[rank] * item_bytes;
    char *place = (char *)to->items + arrived;
    if (rank != comm_rank(ranks)) {
      if (coming > 0) messages[count++] = (message){rank, true, place, coming};
      if (going > 0) messages[count++] = (message){rank, false, (char *)items + sent, going};
    } else if (going > 0) {
      memcpy(place, items + sent, going);
    }
    sent += going;
    arrived += coming;
  }
  return count;
}

static status deliver(const comm *ranks, const void *items, const int64_t *counts, size_t item_bytes, comm_received *to,
                      error *err) {
  const bool alone = comm_size(ranks) == 1;
  to->items = alloc_array(to->count, item_bytes);
  message *messages = alloc_array(2 * (int64_t)comm_size(ranks), sizeof *messages);
  batch *b = NULL;
  status st = comm_agree(ranks, to->items != NULL && messages != NULL ? OK : fail_memory(err), err);
  if (st == OK) {
    const int count = address(ranks, items, counts, item_bytes, to, messages);
    if (!alone && (b = ranks->transport->batch_create(ranks->transport, messages, count, CHANNEL_DELIVERIES)) == NULL)
      st = fail_memory(err);
  }
  free(messages);
  if (alone) return st;
  st = comm_agree(ranks, st, err);
  if (st == OK) {
    ranks->transport->batch_start(b);
    ranks->transport->batch_wait(b);
  }
  ranks->transport->batch_destroy(b);
  return st;
}

/* `counts` is NULL on a rank that had no memory for it. */
status comm_all_to_all(const comm *ranks, const void *items, const int64_t *counts, size_t item_bytes,
                       comm_received *out, error *err) {
  const int size = comm_size(ranks);
  comm_received received = {.counts = alloc_array(size, sizeof *received.counts)};
  status st = comm_agree(ranks, counts != NULL && received.counts != NULL ? OK : fail_memory(err), err);
  if (st == OK) {
    if (size > 1)
      ranks->transport->swap_counts(ranks->transport, counts, received.counts);
    else
      received.counts[0] = counts[0];
    for (int rank = 0; rank < size; rank++) received.count += received.counts[rank];
    st = deliver(ranks, items, counts, item_bytes, &received, err);
  }
  if (st != OK) comm_received_free(&received);
  *out = received;
  return st;
}

status comm_route(const comm *ranks, const void *items, const int32_t *destinations, int64_t count, size_t item_bytes,
                  comm_received *out, error *err) {
  const int size = comm_size(ranks);
  int64_t *counts = alloc_array(size, sizeof *counts);
  int64_t *next = alloc_array(size, sizeof *next);
  char *sorted = alloc_array(count, item_bytes);
  const bool ready = counts != NULL && next != NULL && sorted != NULL;
  if (ready) {
    for (int64_t i = 0; i < count; i++) counts[destinations[i]]++;
    for (int rank = 1; rank < size; rank++) next[rank] = next[rank - 1] + counts[rank - 1];
    for (int64_t i = 0; i < count; i++) {
      memcpy(sorted + (size_t)next[destinations[i]]++ * item_bytes, (const char *)items + (size_t)i * item_bytes,
             item_bytes);
    }
  }
  const status st = comm_all_to_all(ranks, sorted, ready ? counts : NULL, item_bytes, out, err);
  free(sorted);
  free(next);
  free(counts);
  return st;
}

status comm_gather(const comm *ranks, const void *items, int64_t count, size_t item_bytes, comm_received *out,
                   error *err) {
  int64_t *counts = alloc_array(comm_size(ranks), sizeof *counts);
  if (counts != NULL) counts[0] = count;
  const status st = comm_all_to_all(ranks, items, counts, item_bytes, out, err);
  free(counts);
  return st;
}

status comm_scatter(const comm *ranks, const void *items, const int64_t *counts, size_t item_bytes, comm_received *out,
                    error *err) {
  if (comm_rank(ranks) == 0) return comm_all_to_all(ranks, items, counts, item_bytes, out, err);
  int64_t *none = alloc_array(comm_size(ranks), sizeof *none);
  const status st = comm_all_to_all(ranks, "", none, item_bytes, out, err);
  free(none);
  return st;
}
