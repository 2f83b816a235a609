#include "rig.h"

static void begin(void) { OK(cudaStreamBeginCapture(rig.stream, cudaStreamCaptureModeThreadLocal)); }

static cudaGraphExec_t end(void) {
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  OK(cudaStreamEndCapture(rig.stream, &graph));
  OK(cudaGraphInstantiate(&ready, graph, 0));
  OK(cudaGraphDestroy(graph));
  return ready;
}

static void ends_in(cudaError_t expected) {
  cudaGraph_t graph = (cudaGraph_t)&rig;
  cr_assert_eq(cudaStreamEndCapture(rig.stream, &graph), expected);
  cr_assert_null(graph);
}

static void after(cudaStream_t waiting, cudaStream_t awaited) {
  OK(cudaEventRecord(rig.event, awaited));
  OK(cudaStreamWaitEvent(waiting, rig.event, 0));
}

TestSuite(capture, .init = rig_up, .timeout = 30);

Test(capture, runs_nothing_and_freezes_arguments) {
  begin();
  OK(rig_launch(add, rig.stream));
  OK(rig_launch(triple, rig.stream));
  cudaGraphExec_t graph = end();
  cr_assert_eq(rig_value(5), 5);
  rig.launch.stage = 100;
  OK(cudaGraphLaunch(graph, rig.other));
  OK(cudaGraphLaunch(graph, rig.stream));
  OK(cudaGraphExecDestroy(graph));
  cr_assert_eq(rig_value(5), 57, "launches of one graph never overlap");
  cr_assert(standin_count.captures == 1 && standin_count.graph_launches == 2 && standin_count.launches == 0);
  cr_assert_eq(cudaGraphLaunch(graph, rig.stream), cudaErrorInvalidResourceHandle);
}

Test(capture, a_copy_reads_its_source_at_each_replay) {
  begin();
  OK(cudaMemcpyAsync(rig.device, rig.pinned, BYTES, cudaMemcpyHostToDevice, rig.stream));
  cudaGraphExec_t graph = end();
  rig.pinned[5] = 9;
  OK(cudaGraphLaunch(graph, rig.stream));
  cr_assert_eq(rig_value(5), 9);
  OK(cudaFreeHost(rig.pinned));
  OK(cudaGraphLaunch(graph, rig.stream));
  cr_assert_eq(cudaStreamSynchronize(rig.stream), cudaErrorIllegalAddress);
}

Test(capture, branches_run_in_either_order_between_fork_and_join) {
  for (int reverse = 0; reverse < 2; reverse++) {
    standin.reverse = reverse;
    rig_upload(rig.device, rig.pinned, BYTES);
    begin();
    OK(rig_launch(add, rig.stream));
    after(rig.other, rig.stream);
    OK(rig_launch(triple, rig.other));
    OK(rig_launch(add, rig.stream));
    after(rig.stream, rig.other);
    OK(rig_launch(add, rig.stream));
    OK(cudaGraphLaunch(end(), rig.stream));
    cr_assert_eq(rig_value(5), reverse ? 6 * 3 + 1 + 1 : (6 + 1) * 3 + 1);
  }
}

Test(capture, a_fork_must_be_joined) {
  begin();
  after(rig.other, rig.stream);
  OK(rig_launch(add, rig.other));
  ends_in(cudaErrorStreamCaptureUnjoined);
}

Test(capture, ends_in_the_stream_where_it_began) {
  cudaGraph_t graph;
  cr_assert_eq(cudaStreamEndCapture(rig.stream, &graph), cudaErrorIllegalState);
  begin();
  after(rig.other, rig.stream);
  cr_assert_eq(cudaStreamEndCapture(rig.other, &graph), cudaErrorStreamCaptureUnmatched);
}

Test(capture, cannot_begin_in_the_legacy_stream) {
  cr_assert_eq(cudaStreamBeginCapture(NULL, cudaStreamCaptureModeGlobal), cudaErrorStreamCaptureUnsupported);
}

#define SPOILS(call, expected)                                                                                         \
  begin();                                                                                                             \
  cr_assert_eq(call, expected);                                                                                        \
  cr_assert_eq(rig_launch(add, rig.stream), cudaErrorStreamCaptureInvalidated);                                        \
  ends_in(cudaErrorStreamCaptureInvalidated)

Test(capture, forbidden_calls_spoil_it) {
  void *more;
  begin();
  cudaGraphExec_t graph = end();
  OK(cudaEventRecord(rig.event, rig.other));
  SPOILS(cudaMalloc(&more, 1), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaMallocHost(&more, 1), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaFree(rig.device), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaStreamSynchronize(rig.stream), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaEventSynchronize(rig.event), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaGraphLaunch(graph, rig.stream), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaStreamWaitEvent(rig.stream, rig.event, 0), cudaErrorStreamCaptureIsolation);
  SPOILS(cudaMemcpy(rig.device, rig.pinned, BYTES, cudaMemcpyHostToDevice), cudaErrorStreamCaptureImplicit);
  SPOILS(rig_launch(add, NULL), cudaErrorStreamCaptureImplicit);
  SPOILS(cudaStreamBeginCapture(rig.stream, cudaStreamCaptureModeGlobal), cudaErrorIllegalState);
  cr_assert_eq(rig_value(5), 5, "the stream must work again");
}

Test(capture, its_events_mean_nothing_outside_it) {
  begin();
  OK(cudaEventRecord(rig.event, rig.stream));
  end();
  cr_assert_eq(cudaEventSynchronize(rig.event), cudaErrorCapturedEvent);
  cr_assert_eq(cudaStreamWaitEvent(rig.other, rig.event, 0), cudaErrorCapturedEvent);
}
