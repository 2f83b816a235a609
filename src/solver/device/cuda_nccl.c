/* Messages between GPUs by NCCL, which is loaded at run time. Its user guide and its source ask for this:
 *
 * - Sends and receives that depend on each other are one group. Those with one peer match in order.
 * - Both ends of a message capture it or neither does, and both replay it from the same capture.
 * - Peers connect at their first message, which older versions cannot capture.
 * - A message whose peer has gone never ends, and nor would a wait of CUDA's. So waits poll.
 * - The end of a communicator waits until every graph that uses it has been destroyed. */
#include "base/alloc.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "solver/device/cuda_device.h"
#include "solver/device/nccl_calls.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { OLDEST_VERSION = 21400, GREETING_BYTES = 16 };

typedef struct nccl {
  __typeof__(ncclGetVersion) *version;
  __typeof__(ncclGetUniqueId) *make_id;
  __typeof__(ncclCommInitRank) *join;
  __typeof__(ncclCommGetAsyncError) *find_error;
  __typeof__(ncclCommAbort) *abort;
  __typeof__(ncclGetErrorString) *explain;
  __typeof__(ncclGroupStart) *start_group;
  __typeof__(ncclGroupEnd) *end_group;
  __typeof__(ncclSend) *send;
  __typeof__(ncclRecv) *receive;

  ncclComm_t communicator;
  const handover *handover; /* NULL until all ranks have joined. */
  double timeout;

  /* For the thread that joins. It touches nothing else, since it may be left behind. */
  ncclUniqueId id;
  int card, rank, size, link_count;
  link_buffer *greetings; /* One to each neighbour, and then one from each. */
  cudaStream_t stream;
  status joined;
  error why_not;
  atomic_bool is_joining;
} nccl;

static status outcome(const nccl *n, ncclResult_t result, const char *what, error *err) {
  if (result == NCCL_SUCCESS) return OK;
  return fail(err, FAILED, "NCCL could not %s: %s", what, n->explain(result));
}

/* The library is never closed: it has threads of its own. */
static status load(nccl *n, int *version, error *err) {
  const struct {
    const char *name;
    void *pointer;
  } calls[] = {{"ncclGetVersion", &n->version},
               {"ncclGetUniqueId", &n->make_id},
               {"ncclCommInitRank", &n->join},
               {"ncclCommGetAsyncError", &n->find_error},
               {"ncclCommAbort", &n->abort},
               {"ncclGetErrorString", &n->explain},
               {"ncclGroupStart", &n->start_group},
               {"ncclGroupEnd", &n->end_group},
               {"ncclSend", &n->send},
               {"ncclRecv", &n->receive}};
  void *library = dlopen(NCCL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  bool found = library != NULL;
  for (int i = 0; i < COUNT_OF(calls) && found; i++) {
    void **pointer = calls[i].pointer;
    *pointer = dlsym(library, calls[i].name);
    found = *pointer != NULL;
  }
  if (!found) return fail(err, BAD_INPUT, "NCCL cannot be loaded (%.300s)", dlerror());
  if (n->version(version) == NCCL_SUCCESS && *version >= OLDEST_VERSION) return OK;
  return fail(err, BAD_INPUT, "%s is older than NCCL 2.14", NCCL_LIBRARY);
}

/* The receives go in reverse order, so that each of the two links of a rank that is its own neighbour feeds the other.
 */
static status queue_group(const nccl *n, const link_buffer *out, const link_buffer *in, int variant,
                          cudaStream_t stream, error *err) {
  ncclResult_t result = n->start_group();
  if (result != NCCL_SUCCESS) return outcome(n, result, "send", err);
  for (int link = 0; link < n->link_count && result == NCCL_SUCCESS; link++) {
    const link_buffer *to = &out[link];
    const link_buffer *from = &in[n->link_count - 1 - link];
    if (to->bytes[variant] > 0)
      result = n->send(to->resident, to->bytes[variant], NCCL_BYTES, to->rank, n->communicator, stream);
    if (from->bytes[variant] > 0 && result == NCCL_SUCCESS)
      result = n->receive(from->resident, from->bytes[variant], NCCL_BYTES, from->rank, n->communicator, stream);
  }
  const ncclResult_t ended = n->end_group();
  return outcome(n, result != NCCL_SUCCESS ? result : ended, "send", err);
}

status cuda_queue_exchange(device *d, int due, cudaStream_t stream, error *err) {
  const nccl *n = d->nccl;
  if (n == NULL) return fail(err, FAILED, "the messages by NCCL have been broken off");
  return queue_group(n, n->handover->out, n->handover->in, due - 1, stream, err);
}

static status check_wait(const nccl *n, deadline *limit, error *err) {
  ncclResult_t state = NCCL_SUCCESS;
  const ncclResult_t asked = n->find_error(n->communicator, &state);
  status st = outcome(n, asked != NCCL_SUCCESS ? asked : state, "deliver a message", err);
  if (st == OK && deadline_has_passed(limit))
    st = fail(err, FAILED, "the GPU of rank %d has waited for NCCL for longer than comm.timeout, %g s", n->rank,
              n->timeout);
  if (n->handover == NULL) return st;
  if (st == OK) return n->handover->check(n->handover->context, err);
  return fail(err, st, "%s; NCCL_DEBUG=WARN may say why, and comm.gpu_transfer: host does without NCCL", err->message);
}

status cuda_await(device *d, cudaEvent_t event, error *err) {
  if (d->nccl == NULL) return cuda_outcome(d, CUDA(d, cudaEventSynchronize(event)), err);
  deadline limit = deadline_in(d->nccl->timeout);
  for (;;) {
    const cudaError_t result = cudaEventQuery(event);
    if (result != cudaErrorNotReady) return cuda_outcome(d, tg_cuda_check(result, "cudaEventQuery", &d->failure), err);
    const status st = check_wait(d->nccl, &limit, err);
    if (st != OK) return st;
    sched_yield();
  }
}

status cuda_drain(device *d, cudaStream_t stream, error *err) {
  if (d->nccl == NULL) return cuda_outcome(d, CUDA(d, cudaStreamSynchronize(stream)), err);
  return CUDA(d, cudaEventRecord(d->drained, stream)) ? cuda_await(d, d->drained, err) : cuda_outcome(d, false, err);
}

static status prepare_greetings(device *d, nccl *n, const handover *h, error *err) {
  static const size_t bytes = GREETING_BYTES;
  const int count = 2 * h->link_count;
  n->greetings = alloc_array(count, sizeof *n->greetings);
  if (n->greetings == NULL) return fail_memory(err);
  void *buffer = NULL;
  const status st = cuda_place(d, NULL, (size_t)count * bytes, false, &buffer, err);
  if (st != OK) return st;
  for (int i = 0; i < count; i++)
    n->greetings[i] = (link_buffer){h->out[i % h->link_count].rank, NULL, (char *)buffer + i * GREETING_BYTES, &bytes};
  return cuda_outcome(d, CUDA(d, cudaStreamCreateWithFlags(&n->stream, cudaStreamNonBlocking)), err);
}

static void *join_and_greet(void *context) {
  nccl *n = context;
  error *err = &n->why_not;
  tg_error failure;
  ncclComm_t communicator = NULL;
  status st = TG_CUDA(cudaSetDevice(n->card), &failure) ? OK : fail(err, FAILED, "the GPU: %s", failure.message);
  if (st == OK) st = outcome(n, n->join(&communicator, n->size, n->id, n->rank), "join the ranks", err);
  if (st == OK) n->communicator = communicator;
  if (st == OK) st = queue_group(n, n->greetings, n->greetings + n->link_count, 0, n->stream, err);
  n->joined = st;
  n->is_joining = false;
  return NULL;
}

/* Joining and connecting wait for the other ranks without a limit, also for one that has failed. So a thread does
 * them. If it never returns, it keeps what it has. */
static status join_in_time(device *d, error *err) {
  nccl *n = d->nccl;
  pthread_t thread;
  n->is_joining = true;
  if (pthread_create(&thread, NULL, join_and_greet, n) != 0) return fail(err, FAILED, "cannot start a thread for NCCL");
  deadline limit = deadline_in(n->timeout);
  while (n->is_joining && !deadline_has_passed(&limit)) nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
  if (n->is_joining) {
    pthread_detach(thread);
    d->nccl = NULL;
    return fail(err, FAILED, "NCCL did not join the ranks within comm.timeout, %g s", n->timeout);
  }
  pthread_join(thread, NULL);
  return n->joined == OK ? OK : fail(err, n->joined, "%s", n->why_not.message);
}

static status meet(device *d, const comm *ranks, const handover *h, error *err) {
  nccl *n = d->nccl;
  int version = 0;
  TRY(comm_agree(ranks, n != NULL ? load(n, &version, err) : fail_memory(err), err));
  if (!comm_same(ranks, (uint64_t)version)) return fail(err, BAD_INPUT, "the ranks have different versions of NCCL");
  status st = prepare_greetings(d, n, h, err);
  if (st == OK && n->rank == 0) st = outcome(n, n->make_id(&n->id), "start", err);
  TRY(comm_agree(ranks, st, err));
  comm_broadcast(ranks, 0, &n->id, sizeof n->id);
  TRY(comm_agree(ranks, join_in_time(d, err), err));
  TRY(comm_agree(ranks, cuda_drain(d, n->stream, err), err));
  n->handover = h;
  return OK;
}

status cuda_connect(device *d, const comm *ranks, const handover *h, error *err) {
  nccl *n = d->nccl = alloc_array(1, sizeof *n);
  if (n != NULL)
    *n = (nccl){.timeout = h->timeout,
                .card = d->number,
                .rank = comm_rank(ranks),
                .size = comm_size(ranks),
                .link_count = h->link_count};
  const status st = meet(d, ranks, h, err);
  if (st != OK) cuda_disconnect(d);
  return st;
}

/* By an abort after a good run too: all messages have arrived by then, and it needs no word from any peer. */
void cuda_disconnect(device *d) {
  nccl *n = d->nccl;
  if (n == NULL) return;
  cuda_free_graphs(d);
  if (n->communicator != NULL) n->abort(n->communicator);
  if (n->stream != NULL) CUDA(d, cudaStreamDestroy(n->stream));
  free(n->greetings);
  free(n);
  d->nccl = NULL;
}
