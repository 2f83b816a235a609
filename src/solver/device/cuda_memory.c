/* A GPU's memory, the pinned memory beside it, and copies between the two. */
#include "solver/device/cuda_device.h"

#include <stdlib.h>
#include <string.h>

/* For graphs, and for the rounding of allocations. */
static const double reserve_share = 0.01;

typedef struct allocation {
  struct allocation *next;
  void *memory;
  bool pinned;
} allocation;

status cuda_room(device *d, double *bytes, error *err) {
  size_t available = 0, total = 0;
  const bool ok = CUDA(d, cudaMemGetInfo(&available, &total));
  *bytes = (double)available / (1 + reserve_share);
  return cuda_outcome(d, ok, err);
}

status cuda_require(device *d, double bytes, error *err) {
  double most = 0;
  const status st = cuda_room(d, &most, err);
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
    return cuda_outcome(d, false, err);
  }
  *a = (allocation){d->allocations, *out, pinned};
  d->allocations = a;
  if (pinned) memset(*out, 0, bytes);
  return pinned ? OK : cuda_clear(d, *out, bytes, err);
}

bool cuda_queue_copy(device *d, void *to, const void *from, size_t bytes, enum cudaMemcpyKind direction,
                     cudaStream_t stream) {
  return bytes == 0 || CUDA(d, cudaMemcpyAsync(to, from, bytes, direction, stream));
}

/* A copy of pageable memory may itself wait for the stream, and must not do so behind NCCL. */
static status copy_now(device *d, void *to, const void *from, size_t bytes, enum cudaMemcpyKind direction, error *err) {
  cudaStream_t stream = cuda_main_stream(d);
  const status st = d->nccl != NULL ? cuda_drain(d, stream, err) : OK;
  if (st != OK) return st;
  const bool ok = cuda_queue_copy(d, to, from, bytes, direction, stream) && CUDA(d, cudaStreamSynchronize(stream));
  return cuda_outcome(d, ok, err);
}

status cuda_send(device *d, void *resident, const void *host, size_t bytes, error *err) {
  return copy_now(d, resident, host, bytes, cudaMemcpyHostToDevice, err);
}

status cuda_fetch(device *d, void *host, const void *resident, size_t bytes, error *err) {
  return copy_now(d, host, resident, bytes, cudaMemcpyDeviceToHost, err);
}

status cuda_copy(device *d, void *to, const void *from, size_t bytes, error *err) {
  return cuda_outcome(d, cuda_queue_copy(d, to, from, bytes, cudaMemcpyDeviceToDevice, cuda_main_stream(d)), err);
}

status cuda_clear(device *d, void *resident, size_t bytes, error *err) {
  return cuda_outcome(d, CUDA(d, cudaMemsetAsync(resident, 0, bytes, cuda_main_stream(d))), err);
}

status cuda_place(device *d, void *host, size_t bytes, bool copy, void **resident, error *err) {
  const status st = allocate(d, bytes, false, resident, err);
  return st == OK && copy ? cuda_send(d, *resident, host, bytes, err) : st;
}

/* The stream keeps batches apart, so both slots share one resident buffer, and so one set of graphs. */
status cuda_stage(device *d, size_t bytes, staging *out, error *err) {
  void *resident = NULL, *host = NULL;
  status st = allocate(d, bytes, false, &resident, err);
  for (int slot = 0; slot < BATCH_SLOTS && st == OK; slot++) {
    st = allocate(d, bytes, true, &host, err);
    out->host[slot] = host;
    out->resident[slot] = resident;
  }
  return st;
}

void cuda_free_memory(device *d) {
  while (d->allocations != NULL) {
    allocation *a = d->allocations;
    d->allocations = a->next;
    CUDA(d, a->pinned ? cudaFreeHost(a->memory) : cudaFree(a->memory));
    free(a);
  }
}
