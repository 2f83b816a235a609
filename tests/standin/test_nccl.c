/* The stand-in for NCCL refuses what NCCL would answer by hanging. */
#include "rig.h"

#include "nccl_calls.h"

#include <dlfcn.h>

#define NCCL(name) ((__typeof__(name) *)dlsym(dlopen(NCCL_LIBRARY, RTLD_NOW), #name))

enum { HALF = BYTES / 2 };

static ncclComm_t alone;

static void join(void) {
  ncclUniqueId id;
  rig_up();
  cr_assert_eq(NCCL(ncclGetUniqueId)(&id), NCCL_SUCCESS);
  cr_assert_eq(NCCL(ncclCommInitRank)(&alone, 1, id, 0), NCCL_SUCCESS);
}

TestSuite(nccl, .init = join);

/* From the first half of the values to the second. A length of 0 leaves the receive out. */
static bool send_half(size_t received) {
  NCCL(ncclGroupStart)();
  NCCL(ncclSend)(rig.device, HALF, NCCL_BYTES, 0, alone, rig.stream);
  if (received > 0) NCCL(ncclRecv)(rig.device + COUNT / 2, received, NCCL_BYTES, 0, alone, rig.stream);
  return NCCL(ncclGroupEnd)() == NCCL_SUCCESS;
}

static cudaError_t query(void) {
  OK(cudaEventRecord(rig.event, rig.stream));
  return cudaEventQuery(rig.event);
}

Test(nccl, delivers_when_the_host_polls) {
  cr_assert(send_half(HALF));
  OK(query());
  cr_assert_eq(rig_value(COUNT / 2 + 3), 3);
  cr_assert_eq(standin_count.broken_rules, 0);
}

Test(nccl, refuses_a_wait_that_nothing_can_end) {
  cr_assert(send_half(HALF));
  cr_assert_neq(cudaStreamSynchronize(rig.stream), cudaSuccess);
}

Test(nccl, refuses_a_message_with_one_end) { cr_assert_not(send_half(0)); }

Test(nccl, fails_on_ends_of_different_lengths) {
  cr_assert(send_half(HALF - 8));
  cr_assert_eq(query(), cudaErrorLaunchFailure);
}

Test(nccl, refuses_to_capture_a_first_message) {
  OK(cudaStreamBeginCapture(rig.stream, cudaStreamCaptureModeThreadLocal));
  cr_assert_not(send_half(HALF));
}

Test(nccl, ends_only_after_its_graphs) {
  cudaGraph_t graph;
  cr_assert(send_half(HALF));
  OK(cudaStreamBeginCapture(rig.stream, cudaStreamCaptureModeThreadLocal));
  cr_assert(send_half(HALF));
  OK(cudaStreamEndCapture(rig.stream, &graph));
  cr_assert_neq(NCCL(ncclCommAbort)(alone), NCCL_SUCCESS);
  OK(cudaGraphDestroy(graph));
  cr_assert_eq(NCCL(ncclCommAbort)(alone), NCCL_SUCCESS);
}
