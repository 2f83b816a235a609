#include "node.h"

#include "comm/halo.h"
#include "standin.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

enum { MAX_LINKS = 8, MAX_BYTES = 1 << 18 };

/* Of the last halo that was created. */
static struct {
  int count, variant;
  halo_link links[MAX_LINKS];
  char send[MAX_LINKS][MAX_BYTES], receive[MAX_LINKS][MAX_BYTES];
} bounced;

/* On a stream of its own, and unseen by the stand-in's counts and planned failures. A NULL source fills with junk. */
static void copy_now(void *to, const void *from, size_t bytes, enum cudaMemcpyKind direction) {
  static cudaStream_t own;
  const standin_counts counts = standin_count;
  const standin_holdings held = standin_held;
  const int64_t failing_call = standin.failing_call;
  standin.failing_call = 0;
  if (own == NULL && cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking) != cudaSuccess) abort();
  if (bytes > MAX_BYTES) abort();
  const cudaError_t queued =
      from != NULL ? cudaMemcpyAsync(to, from, bytes, direction, own) : cudaMemsetAsync(to, 0x55, bytes, own);
  if (queued != cudaSuccess || cudaStreamSynchronize(own) != cudaSuccess) abort();
  standin_held = held;
  standin.failing_call = failing_call;
  standin_count = counts;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
__typeof__(halo_create) __real_halo_create;
__typeof__(halo_begin) __real_halo_begin;
__typeof__(halo_end) __real_halo_end;

double __wrap_clock_seconds(void) {
  static double now;
  return now += node.clock_runs;
}

status __wrap_halo_create(const comm *ranks, comm_mode mode, const halo_link *links, int link_count, int variants,
                          halo **out, error *err) {
  halo_link given[MAX_LINKS];
  if (link_count > MAX_LINKS) abort();
  bounced.count = node.takes_device_memory ? link_count : 0;
  for (int i = 0; i < link_count; i++) {
    given[i] = bounced.links[i] = links[i];
    if (!node.takes_device_memory) continue;
    given[i].send = bounced.send[i];
    given[i].receive = bounced.receive[i];
  }
  return __real_halo_create(ranks, mode, given, link_count, variants, out, err);
}

status __wrap_halo_begin(halo *h, int variant, error *err) {
  bounced.variant = variant;
  for (int i = 0; i < bounced.count; i++) {
    const halo_link *l = &bounced.links[i];
    copy_now(bounced.send[i], l->send, l->send_bytes[variant], cudaMemcpyDeviceToHost);
    copy_now(l->receive, NULL, l->receive_bytes[variant], cudaMemcpyDefault);
  }
  return __real_halo_begin(h, variant, err);
}

status __wrap_halo_end(halo *h, error *err) {
  const status st = __real_halo_end(h, err);
  for (int i = 0; i < bounced.count; i++) {
    const halo_link *l = &bounced.links[i];
    copy_now(l->receive, bounced.receive[i], l->receive_bytes[bounced.variant], cudaMemcpyHostToDevice);
  }
  return st;
}
/* NOLINTEND(bugprone-reserved-identifier) */
