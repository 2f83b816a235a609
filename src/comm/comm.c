#include "comm/comm.h"

#include "comm/launch.h"
#include "comm/transport.h"

#include <string.h>

int comm_local_rank(const comm *ranks) {
  const int told = launch_local_rank();
  return told >= 0 ? told : comm_node_rank(ranks);
}

void comm_abort(const comm *ranks, status st) {
  if (comm_size(ranks) > 1) ranks->transport->abort_job(st);
}

status comm_first_failure(const comm *ranks, status st, error *err) {
  const int size = comm_size(ranks);
  const int first = (int)comm_reduce_integer(ranks, COMM_MIN, st != OK ? comm_rank(ranks) : size);
  if (first == size) return OK;
  comm_broadcast(ranks, first, &st, sizeof st);
  comm_broadcast(ranks, first, err, sizeof *err);
  return st;
}

void comm_reduce_integers(const comm *ranks, comm_reduction how, int64_t *values, int64_t count) {
  if (comm_size(ranks) > 1) ranks->transport->reduce(ranks->transport, how, false, values, count);
}

void comm_reduce_reals(const comm *ranks, comm_reduction how, double *values, int64_t count) {
  if (comm_size(ranks) > 1) ranks->transport->reduce(ranks->transport, how, true, values, count);
}

int64_t comm_reduce_integer(const comm *ranks, comm_reduction how, int64_t value) {
  comm_reduce_integers(ranks, how, &value, 1);
  return value;
}

double comm_reduce_real(const comm *ranks, comm_reduction how, double value) {
  comm_reduce_reals(ranks, how, &value, 1);
  return value;
}

void comm_broadcast(const comm *ranks, int root, void *data, size_t bytes) {
  if (comm_size(ranks) > 1) ranks->transport->broadcast(ranks->transport, root, data, bytes);
}

bool comm_take_least(const comm *ranks, double value, int64_t id, void *data, size_t bytes) {
  bool is_least = value == comm_reduce_real(ranks, COMM_MIN, value);
  is_least &= id == comm_reduce_integer(ranks, COMM_MIN, is_least ? id : INT64_MAX);
  const int holder = (int)comm_reduce_integer(ranks, COMM_MIN, is_least ? comm_rank(ranks) : comm_size(ranks) - 1);
  comm_broadcast(ranks, holder, data, bytes);
  return holder == comm_rank(ranks);
}

void comm_gather_all(const comm *ranks, const void *mine, size_t bytes, void *all) {
  if (comm_size(ranks) > 1)
    ranks->transport->gather_all(ranks->transport, mine, bytes, all);
  else
    memcpy(all, mine, bytes);
}
