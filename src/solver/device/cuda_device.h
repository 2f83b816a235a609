/* A GPU as a device, as the files cuda*.c share it. The calls named after those of device_ops do as device.h says. */
#pragma once

#include "solver/device/device.h"

#include <cuda_runtime_api.h>
#include <tensorgen/cuda.h>

/* The streams of one of a batch's two sequences of steps. */
enum { SEQUENCE_STREAMS = 6 };

typedef struct sequence {
  cudaStream_t stream[SEQUENCE_STREAMS]; /* The first carries the steps; the other sets' fork from it for one. */
  cudaEvent_t reached[2]; /* Ends of steps that the other sequence needs. It is never more than two behind. */
} sequence;

enum { INTERIOR_SEQUENCE, BORDER_SEQUENCE, SEQUENCES };

struct device {
  bool use_graphs;
  int number;
  struct cudaDeviceProp card;
  sequence sequence[SEQUENCES]; /* The interior's first stream also carries all copies but the messages'. */
  cudaEvent_t forked, joined, drained, done[BATCH_SLOTS], read[BATCH_SLOTS];
  struct graph *graphs;
  struct allocation *allocations;
  struct nccl *nccl; /* NULL unless the ranks are joined by it. */
  tg_error failure;
};

#define CUDA(d, call) TG_CUDA(call, &(d)->failure)

static inline status cuda_outcome(const device *d, bool ok, error *err) {
  return ok ? OK : fail(err, FAILED, "the GPU: %s", d->failure.message);
}

static inline cudaStream_t cuda_main_stream(const device *d) { return d->sequence[INTERIOR_SEQUENCE].stream[0]; }

/* cuda_memory.c */
status cuda_room(device *d, double *bytes, error *err);
status cuda_require(device *d, double bytes, error *err);
status cuda_place(device *d, void *host, size_t bytes, bool copy, void **resident, error *err);
status cuda_stage(device *d, size_t bytes, staging *out, error *err);
status cuda_send(device *d, void *resident, const void *host, size_t bytes, error *err);
status cuda_fetch(device *d, void *host, const void *resident, size_t bytes, error *err);
status cuda_clear(device *d, void *resident, size_t bytes, error *err);
status cuda_copy(device *d, void *to, const void *from, size_t bytes, error *err);
bool cuda_queue_copy(device *d, void *to, const void *from, size_t bytes, enum cudaMemcpyKind direction,
                     cudaStream_t stream);
void cuda_free_memory(device *d);

/* cuda_graphs.c */
typedef struct piece { /* Some of a batch's steps, and the stream on which they begin and end. */
  const batch *batch;
  int first, end;
  cudaStream_t stream;
} piece;

typedef status piece_queuer(device *d, piece p, error *err);

/* Does as `queue` would, by a graph that is captured from it when those steps first occur. */
status cuda_replay(device *d, piece p, piece_queuer *queue, error *err);
void cuda_free_graphs(device *d);

/* cuda_batch.c */
status cuda_submit(device *d, const batch *b, error *err);
status cuda_read(device *d, const reading *r, error *err);

/* cuda_nccl.c */
status cuda_connect(device *d, const comm *ranks, const handover *h, error *err);
void cuda_disconnect(device *d);
status cuda_queue_exchange(device *d, int due, cudaStream_t stream, error *err);

/* The only way to wait for work that may depend on NCCL: unlike CUDA's own waits, it ends if the messages never
 * come. `cuda_drain` waits for all that has been queued on a stream. */
status cuda_await(device *d, cudaEvent_t event, error *err);
status cuda_drain(device *d, cudaStream_t stream, error *err);
