#include "rig.h"

TestSuite(streams, .init = rig_up, .timeout = 30);

static void fetch(cudaStream_t stream) {
  OK(cudaMemcpyAsync(rig.pinned, rig.device, BYTES, cudaMemcpyDeviceToHost, stream));
}

Test(streams, a_pinned_buffer_read_early_is_stale) {
  OK(rig_launch(add, rig.stream));
  fetch(rig.stream);
  cr_assert_eq(rig.pinned[5], 5);
  OK(cudaStreamSynchronize(rig.stream));
  cr_assert_eq(rig.pinned[5], 6);
  cr_assert(standin_count.waits == 1 && standin_count.stalls == 1 && standin_count.bytes_to_host == BYTES);
}

Test(streams, eager_work_needs_no_wait) {
  standin.eager = true;
  OK(rig_launch(add, rig.stream));
  fetch(rig.stream);
  cr_assert_eq(rig.pinned[5], 6);
}

Test(streams, a_pinned_buffer_reused_too_soon_spoils_the_copy_but_a_pageable_one_does_not) {
  double pageable = 7;
  OK(cudaMemcpyAsync(rig.device, rig.pinned, sizeof(double), cudaMemcpyHostToDevice, rig.stream));
  OK(cudaMemcpyAsync(rig.device + 1, &pageable, sizeof(double), cudaMemcpyHostToDevice, rig.stream));
  rig.pinned[0] = pageable = -1;
  cr_assert(rig_value(0) == pageable && rig_value(1) == 7);
  cr_assert_eq(standin_count.bytes_to_device, 16);
}

Test(streams, a_wait_for_an_event_runs_nothing_after_it) {
  OK(rig_launch(add, rig.stream));
  OK(cudaEventRecord(rig.event, rig.stream));
  OK(rig_launch(triple, rig.stream));
  OK(cudaEventSynchronize(rig.event));
  cr_assert(standin_count.kernels_run == 1 && standin_count.waits == 1 && standin_count.stalls == 0);
  cr_assert_eq(rig_value(5), 18);
}

Test(streams, only_events_order_two_streams) {
  OK(rig_launch(add, rig.other));
  OK(cudaEventRecord(rig.event, rig.other));
  cr_assert_eq(rig_value(5), 5);
  OK(cudaStreamWaitEvent(rig.stream, rig.event, 0));
  OK(rig_launch(triple, rig.other));
  OK(cudaEventRecord(rig.event, rig.other));
  cr_assert_eq(rig_value(5), 6, "a wait is for the record that came before it");
}

Test(streams, the_legacy_stream_waits_only_for_blocking_streams) {
  cudaStream_t blocking;
  OK(cudaStreamCreateWithFlags(&blocking, cudaStreamDefault));
  OK(rig_launch(add, rig.stream));
  OK(rig_launch(triple, blocking));
  OK(cudaMemcpy(rig.pinned, rig.device, BYTES, cudaMemcpyDeviceToHost));
  cr_assert_eq(rig.pinned[5], 15);
}

Test(streams, cudaMemcpy_from_pageable_memory_returns_before_the_bytes_arrive) {
  OK(cudaMemcpy(rig.device, &(double){7}, sizeof(double), cudaMemcpyHostToDevice));
  cr_assert_eq(rig_value(0), 0);
  OK(cudaStreamSynchronize(NULL));
  cr_assert_eq(rig_value(0), 7);
}

Test(streams, a_destroyed_stream_finishes_its_work_and_takes_no_more) {
  const int64_t before = standin_held.handles;
  OK(rig_launch(add, rig.other));
  OK(cudaStreamDestroy(rig.other));
  cr_assert_eq(rig_launch(add, rig.other), cudaErrorInvalidResourceHandle);
  cr_assert_eq(cudaStreamDestroy(rig.other), cudaErrorInvalidResourceHandle);
  cr_assert_eq(standin_held.handles, before - 1);
  OK(cudaFreeHost(rig.pinned));
  cr_assert_eq(rig_value(5), 6, "freeing waits for the whole device");
}
