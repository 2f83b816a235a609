/* An NVIDIA GPU as a device. One stream carries each batch: its tables and sources in, a graph of its ticks, and its
 * receivers' series out. The host waits only for the batch before the one that it has just submitted.
 *
 * A batch with a handover is three graphs. A stream of its own copies the messages while the middle one runs. */
#include "base/alloc.h"
#include "solver/device/device.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>
#include <tensorgen/cuda.h>

enum { MESSAGE_STREAM = CELL_KINDS, STREAMS };

/* For graphs, and for the rounding of allocations. */
static const double reserve_share = 0.01;

typedef struct graph {
  struct graph *next;
  cudaGraphExec_t replay;
  int steps;
  launch launches[][CELL_KINDS];
} graph;

typedef struct allocation {
  struct allocation *next;
  void *memory;
  bool pinned;
} allocation;

struct device {
  bool use_graphs;
  struct cudaDeviceProp card;
  cudaStream_t stream[STREAMS]; /* The first carries the batch; the other kinds' fork from it for a step. */
  cudaEvent_t forked, joined, handed, done[BATCH_SLOTS];
  graph *graphs;
  allocation *allocations;
  tg_error failure;
};

#define CUDA(d, call) TG_CUDA(call, &(d)->failure)

static status outcome(const device *d, bool ok, error *err) {
  return ok ? OK : fail(err, FAILED, "the GPU: %s", d->failure.message);
}

/* CUDA_VISIBLE_DEVICES and Slurm narrow what is counted, perhaps to one card that is this rank's own. */
static bool take_card(device *d, int node_rank) {
  int count = 0;
  return CUDA(d, cudaGetDeviceCount(&count)) && CUDA(d, cudaSetDevice(node_rank % count)) &&
         CUDA(d, cudaGetDeviceProperties(&d->card, node_rank % count));
}

static card_id identify(const device *d) {
  card_id id;
  memcpy(id.bytes, d->card.uuid.bytes, sizeof id.bytes);
  return id;
}

static status open_cuda(const problem *p, device **out, error *err) {
  device *d = *out = alloc_array(1, sizeof *d);
  if (d == NULL) return fail_memory(err);
  d->use_graphs = !p->plain_launches;
  bool ok = take_card(d, comm_node_rank(p->ranks));
  for (int i = 0; i < STREAMS; i++) ok = ok && CUDA(d, cudaStreamCreateWithFlags(&d->stream[i], cudaStreamNonBlocking));
  for (int i = 0; i < BATCH_SLOTS; i++)
    ok = ok && CUDA(d, cudaEventCreateWithFlags(&d->done[i], cudaEventDisableTiming));
  ok = ok && CUDA(d, cudaEventCreateWithFlags(&d->forked, cudaEventDisableTiming)) &&
       CUDA(d, cudaEventCreateWithFlags(&d->joined, cudaEventDisableTiming)) &&
       CUDA(d, cudaEventCreateWithFlags(&d->handed, cudaEventDisableTiming));
  return outcome(d, ok, err);
}

/* Results were complete before this, so a failure here can only be passed over. */
static void close_cuda(device *d) {
  if (d == NULL) return;
  for (int i = 0; i < STREAMS && d->stream[i] != NULL; i++) CUDA(d, cudaStreamSynchronize(d->stream[i]));
  while (d->graphs != NULL) {
    graph *g = d->graphs;
    d->graphs = g->next;
    CUDA(d, cudaGraphExecDestroy(g->replay));
    free(g);
  }
  while (d->allocations != NULL) {
    allocation *a = d->allocations;
    d->allocations = a->next;
    CUDA(d, a->pinned ? cudaFreeHost(a->memory) : cudaFree(a->memory));
    free(a);
  }
  const cudaEvent_t events[] = {d->forked, d->joined, d->handed, d->done[0], d->done[1]};
  for (size_t i = 0; i < sizeof events / sizeof events[0]; i++) {
    if (events[i] != NULL) CUDA(d, cudaEventDestroy(events[i]));
  }
  for (int i = 0; i < STREAMS && d->stream[i] != NULL; i++) CUDA(d, cudaStreamDestroy(d->stream[i]));
  free(d);
}

static status room(device *d, double *bytes, error *err) {
  size_t available = 0, total = 0;
  const bool ok = CUDA(d, cudaMemGetInfo(&available, &total));
  *bytes = (double)available / (1 + reserve_share);
  return outcome(d, ok, err);
}

static status require(device *d, double bytes, error *err) {
  double most = 0;
  const status st = room(d, &most, err);
  if (st != OK || bytes <= most) return st;
  return fail(err, BAD_INPUT,
              "this run needs %.3g GB on the GPU, and the %s has %.3g GB free; use fewer cells, a lower order, single "
              "precision, or backend simd",
              bytes * (1 + reserve_share) / 1e9, d->card.name, most * (1 + reserve_share) / 1e9);
}

static status allocate(device *d, size_t bytes, bool pinned, void **out, error *err) {
  allocation *a = malloc(sizeof *a);
  if (a == NULL) return fail_memory(err);
  if (bytes == 0) bytes = 1;
  if (!(pinned ? CUDA(d, cudaMallocHost(out, bytes)) : CUDA(d, cudaMalloc(out, bytes)))) {
    free(a);
    return outcome(d, false, err);
  }
  *a = (allocation){d->allocations, *out, pinned};
  d->allocations = a;
  if (pinned) memset(*out, 0, bytes);
  return outcome(d, pinned || CUDA(d, cudaMemsetAsync(*out, 0, bytes, d->stream[0])), err);
}

static bool queue_copy(device *d, void *to, const void *from, size_t bytes, enum cudaMemcpyKind direction) {
  return bytes == 0 || CUDA(d, cudaMemcpyAsync(to, from, bytes, direction, d->stream[0]));
}

static status send(device *d, void *resident, const void *host, size_t bytes, error *err) {
  return outcome(
      d, queue_copy(d, resident, host, bytes, cudaMemcpyHostToDevice) && CUDA(d, cudaStreamSynchronize(d->stream[0])),
      err);
}

static status fetch(device *d, void *host, const void *resident, size_t bytes, error *err) {
  return outcome(
      d, queue_copy(d, host, resident, bytes, cudaMemcpyDeviceToHost) && CUDA(d, cudaStreamSynchronize(d->stream[0])),
      err);
}

static status place(device *d, void *host, size_t bytes, bool copy, void **resident, error *err) {
  const status st = allocate(d, bytes, false, resident, err);
  return st == OK && copy ? send(d, *resident, host, bytes, err) : st;
}

/* The stream keeps batches apart, so both slots share one resident buffer, and so one set of graphs. */
static status stage(device *d, size_t bytes, staging *out, error *err) {
  void *resident = NULL, *host = NULL;
  status st = allocate(d, bytes, false, &resident, err);
  for (int slot = 0; slot < BATCH_SLOTS && st == OK; slot++) {
    st = allocate(d, bytes, true, &host, err);
    out->host[slot] = host;
    out->resident[slot] = resident;
  }
  return st;
}

static bool queue_launch(device *d, const launch *l, cudaStream_t stream) {
  return tg_cuda_launch(l->kernel, &(tg_cuda_call){l->segments, l->first, l->blocks, stream, l->scratch, l->layers},
                        &d->failure);
}

/* The kinds of cell run side by side, which matters when each is too small to fill the card. */
static bool queue_step(device *d, const launch launches[CELL_KINDS]) {
  int kinds = 0;
  for (int kind = 0; kind < CELL_KINDS; kind++) kinds += launches[kind].blocks > 0;
  bool ok = kinds < 2 || CUDA(d, cudaEventRecord(d->forked, d->stream[0]));
  for (int kind = 0, used = 0; kind < CELL_KINDS && ok; kind++) {
    if (launches[kind].blocks == 0) continue;
    const bool forks = used > 0;
    cudaStream_t stream = d->stream[used++];
    ok = (!forks || CUDA(d, cudaStreamWaitEvent(stream, d->forked, 0))) && queue_launch(d, &launches[kind], stream);
    if (forks && ok)
      ok = CUDA(d, cudaEventRecord(d->joined, stream)) && CUDA(d, cudaStreamWaitEvent(d->stream[0], d->joined, 0));
  }
  return ok;
}

/* Some of a batch's steps. */
typedef struct steps {
  const launch (*launches)[CELL_KINDS];
  int count;
} steps;

static bool queue_steps(device *d, steps s) {
  bool ok = true;
  for (int step = 0; step < s.count && ok; step++) ok = queue_step(d, s.launches[step]);
  return ok;
}

/* Thread-local, so that other threads of the process may use CUDA meanwhile. */
static bool capture(device *d, steps s, cudaGraphExec_t *out) {
  if (!CUDA(d, cudaStreamBeginCapture(d->stream[0], cudaStreamCaptureModeThreadLocal))) return false;
  cudaGraph_t recorded = NULL;
  tg_error later;
  bool ok = queue_steps(d, s);
  ok = TG_CUDA(cudaStreamEndCapture(d->stream[0], &recorded), ok ? &d->failure : &later) && ok;
  ok = ok && CUDA(d, cudaGraphInstantiate(out, recorded, 0));
  if (recorded != NULL) TG_CUDA(cudaGraphDestroy(recorded), &later);
  return ok;
}

static status find_graph(device *d, steps s, const graph **out, error *err) {
  const size_t bytes = (size_t)s.count * sizeof s.launches[0];
  for (*out = d->graphs; *out != NULL; *out = (*out)->next) {
    if ((*out)->steps == s.count && memcmp((*out)->launches, s.launches, bytes) == 0) return OK;
  }
  graph *g = malloc(sizeof *g + bytes);
  if (g == NULL) return fail_memory(err);
  if (!capture(d, s, &g->replay)) {
    free(g);
    return outcome(d, false, err);
  }
  g->next = d->graphs;
  g->steps = s.count;
  memcpy(g->launches, s.launches, bytes);
  *out = d->graphs = g;
  return OK;
}

static status run_steps(device *d, steps s, error *err) {
  int64_t blocks = 0;
  for (int i = 0; i < s.count * CELL_KINDS; i++) blocks += s.launches[i / CELL_KINDS][i % CELL_KINDS].blocks;
  if (!d->use_graphs || blocks == 0) return outcome(d, queue_steps(d, s), err);
  const graph *g = NULL;
  const status st = find_graph(d, s, &g, err);
  return st == OK ? outcome(d, CUDA(d, cudaGraphLaunch(g->replay, d->stream[0])), err) : st;
}

/* Makes one stream wait for all that has been queued on another. */
static bool follow(device *d, cudaStream_t follower, cudaStream_t leader) {
  return CUDA(d, cudaEventRecord(d->handed, leader)) && CUDA(d, cudaStreamWaitEvent(follower, d->handed, 0));
}

static bool queue_messages(device *d, const byte_range *copies, int count, enum cudaMemcpyKind direction) {
  const bool out = direction == cudaMemcpyDeviceToHost;
  bool ok = true;
  for (int i = 0; i < count && ok; i++) {
    const byte_range *c = &copies[i];
    ok = c->bytes == 0 || CUDA(d, cudaMemcpyAsync(out ? c->host : c->resident, out ? c->resident : c->host, c->bytes,
                                                  direction, d->stream[MESSAGE_STREAM]));
  }
  return ok;
}

/* MPI knows nothing of streams, so the host waits until the messages are packed, and the last ones are unpacked. */
static status run_with_handover(device *d, const batch *b, error *err) {
  const handover *h = b->handover;
  cudaStream_t work = d->stream[0], messages = d->stream[MESSAGE_STREAM];
  const int trailing = b->steps - b->trailing;
  status st = run_steps(d, (steps){b->launches, b->leading}, err);
  if (st == OK)
    st = outcome(d, follow(d, messages, work) && queue_messages(d, h->out, h->copy_count, cudaMemcpyDeviceToHost), err);
  const steps middle = {b->launches + b->leading, trailing - b->leading};
  if (st == OK && !h->blocking) st = run_steps(d, middle, err);
  if (st == OK) st = outcome(d, CUDA(d, cudaStreamSynchronize(messages)), err);
  if (st == OK) st = h->begin(h->context, err);
  if (st == OK) st = h->end(h->context, err);
  if (st == OK && h->blocking) st = run_steps(d, middle, err);
  if (st == OK)
    st = outcome(d, queue_messages(d, h->in, h->copy_count, cudaMemcpyHostToDevice) && follow(d, work, messages), err);
  return st == OK ? run_steps(d, (steps){b->launches + trailing, b->trailing}, err) : st;
}

static status submit(device *d, const batch *b, error *err) {
  if (!queue_copy(d, b->in->resident[b->slot], b->in->host[b->slot], b->in_bytes, cudaMemcpyHostToDevice))
    return outcome(d, false, err);
  const status st =
      b->handover != NULL ? run_with_handover(d, b, err) : run_steps(d, (steps){b->launches, b->steps}, err);
  if (st != OK) return st;
  const bool ok =
      queue_copy(d, b->out->host[b->slot], b->out->resident[b->slot], b->out_bytes, cudaMemcpyDeviceToHost) &&
      CUDA(d, cudaEventRecord(d->done[b->slot], d->stream[0]));
  return outcome(d, ok, err);
}

static status wait_cuda(device *d, int slot, error *err) {
  return outcome(d, CUDA(d, cudaEventSynchronize(d->done[slot])), err);
}

static const device_ops cuda = {.batch_ticks = MAX_BATCH_TICKS,
                                .is_host = false,
                                .find_card = tg_cuda_find_card,
                                .prepare = tg_cuda_prepare_kernel,
                                .open = open_cuda,
                                .close = close_cuda,
                                .card = identify,
                                .room = room,
                                .require = require,
                                .place = place,
                                .stage = stage,
                                .send = send,
                                .fetch = fetch,
                                .submit = submit,
                                .wait = wait_cuda};
const device_ops *const device_gpu = &cuda;
