/* The processes of a run, and what they do together. Needs no MPI: NULL is one rank wherever a `comm` is taken.
 *
 * Everything from comm_agree on is collective. What returns a status fails on every rank or on none, with the same
 * message. A fault of the network ends the job from within MPI, or by lifeline.h. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct transport transport;

typedef struct comm {
  int rank, size;
  int node_rank, node_size;   /* Among the ranks that share this machine. */
  int node;                   /* The lowest of those ranks. */
  bool gpu_aware;             /* On every rank, messages may lie in device memory. */
  bool takes_threads;         /* On every rank, a second thread may drive messages. */
  bool spare_core;            /* This rank's threads leave it a core for that. */
  const transport *transport; /* NULL on one rank. */
} comm;

/* How an exchange makes progress. */
typedef enum comm_mode { COMM_AUTO, COMM_BLOCKING, COMM_OVERLAP, COMM_THREAD } comm_mode;

static inline int comm_rank(const comm *ranks) { return ranks != NULL ? ranks->rank : 0; }
static inline int comm_size(const comm *ranks) { return ranks != NULL ? ranks->size : 1; }
static inline int comm_node_rank(const comm *ranks) { return ranks != NULL ? ranks->node_rank : 0; }
static inline int comm_node_size(const comm *ranks) { return ranks != NULL ? ranks->node_size : 1; }
static inline bool comm_is_gpu_aware(const comm *ranks) { return ranks != NULL && ranks->gpu_aware; }

/* What picks this rank's GPU: the launcher's local rank, which is known before MPI starts, or else `node_rank`. */
int comm_local_rank(const comm *ranks);

/* For when the ranks can no longer agree: asks the launcher to end them all. From any thread. It may return. */
void comm_abort(const comm *ranks, status st);

status comm_first_failure(const comm *ranks, status st, error *err); /* For comm_agree alone. */

/* Gives every rank the status and the message of the lowest rank that failed, or OK. Call it after any step that can
 * fail on some ranks only, before the next collective. It is inline so that static analysis sees a failure stay one. */
static inline status comm_agree(const comm *ranks, status st, error *err) {
  const status first = comm_first_failure(ranks, st, err);
  return first != OK ? first : st;
}

typedef enum comm_reduction { COMM_SUM, COMM_MIN, COMM_MAX } comm_reduction;

/* Element by element, in place, for every rank. The last bits of a sum of reals depend on the number of ranks. */
void comm_reduce_integers(const comm *ranks, comm_reduction how, int64_t *values, int64_t count);
void comm_reduce_reals(const comm *ranks, comm_reduction how, double *values, int64_t count);
int64_t comm_reduce_integer(const comm *ranks, comm_reduction how, int64_t value);
double comm_reduce_real(const comm *ranks, comm_reduction how, double value);

/* Whether every rank has given the same value. */
static inline bool comm_same(const comm *ranks, uint64_t value) {
  const int64_t least = comm_reduce_integer(ranks, COMM_MIN, (int64_t)value);
  return least == comm_reduce_integer(ranks, COMM_MAX, (int64_t)value);
}

void comm_broadcast(const comm *ranks, int root, void *data, size_t bytes);

/* Gives every rank the `data` of the one with the least value, and among equals the least id. Returns whether that is
 * this rank. */
bool comm_take_least(const comm *ranks, double value, int64_t id, void *data, size_t bytes);

/* Fills `all` with `bytes` from each rank, in order. For a few numbers: under 2 GB a rank. */
void comm_gather_all(const comm *ranks, const void *mine, size_t bytes, void *all);

/* Items that have arrived: rank 0's first, and each rank's in the order in which it gave them. */
typedef struct comm_received {
  void *items; /* Never NULL after success. To keep it, take it and leave NULL; it is released with free(). */
  int64_t count;
  int64_t *counts; /* From each rank. Given to comm_all_to_all, they send one answer back for each item. */
} comm_received;

void comm_received_free(comm_received *p); /* Not collective. Accepts a zeroed value, and leaves one. */

/* The first counts[0] items go to rank 0, the next counts[1] to rank 1, and so on. These four zero `out` on failure. */
status comm_all_to_all(const comm *ranks, const void *items, const int64_t *counts, size_t item_bytes,
                       comm_received *out, error *err);

/* Item i goes to rank destinations[i]. Makes a sorted copy of the items on the way. */
status comm_route(const comm *ranks, const void *items, const int32_t *destinations, int64_t count, size_t item_bytes,
                  comm_received *out, error *err);

/* All items go to rank 0. */
status comm_gather(const comm *ranks, const void *items, int64_t count, size_t item_bytes, comm_received *out,
                   error *err);

/* As comm_all_to_all, but only rank 0 sends. The others' `items` and `counts` are not read. */
status comm_scatter(const comm *ranks, const void *items, const int64_t *counts, size_t item_bytes, comm_received *out,
                    error *err);
