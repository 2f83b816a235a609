#include "rig.h"

#include <signal.h>

TestSuite(memory, .init = rig_up, .timeout = 30);

Test(memory, the_host_cannot_read_device_memory, .signal = SIGSEGV) {
  OK(rig_run(add));
  cr_assert_eq(*(volatile double *)rig.device, 1);
}

Test(memory, the_host_cannot_write_freed_pinned_memory, .signal = SIGSEGV) {
  OK(cudaFreeHost(rig.pinned));
  *(volatile double *)rig.pinned = 1;
}

Test(memory, starts_as_nan_in_both_precisions_and_as_no_valid_index) {
  union {
    double wide;
    float narrow;
    int32_t index;
  } value, *device;
  OK(cudaMalloc((void **)&device, sizeof value));
  OK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
  cr_assert(isnan(value.wide) && isnan(value.narrow) && value.index > 2000000000);
  cr_assert_eq((uintptr_t)device % 256, 0);
  cr_assert_eq(standin_count.bytes_to_host, 8);
}

Test(memory, copies_and_fills_are_checked) {
  cr_assert_eq(cudaMemcpy(rig.device, rig.pinned, BYTES, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  cr_assert_eq(cudaMemcpy(rig.device + 1, rig.pinned, BYTES, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  cr_assert_eq(cudaMemsetAsync(rig.device + 1, 0, BYTES, rig.stream), cudaErrorInvalidValue);
  cr_assert_eq(cudaMemsetAsync(rig.pinned, 0, BYTES, rig.stream), cudaErrorInvalidValue);
  cr_assert_eq(standin_count.broken_rules, 4);
  cr_assert_eq(cudaGetLastError(), cudaErrorInvalidValue);
  OK(cudaGetLastError());
  OK(cudaMemsetAsync(rig.device, 0, 2 * sizeof(double), rig.stream));
  cr_assert(rig_value(1) == 0 && rig_value(2) == 2);
}

Test(memory, is_freed_once_and_by_the_right_call) {
  const int64_t before = standin_held.allocations;
  cr_assert_eq(cudaFree(rig.pinned), cudaErrorInvalidValue);
  cr_assert_eq(cudaFreeHost(rig.device), cudaErrorInvalidValue);
  OK(cudaFree(NULL));
  OK(cudaFree(rig.device));
  cr_assert_eq(cudaFree(rig.device), cudaErrorInvalidValue);
  cr_assert_eq(standin_held.allocations, before - 1);
}

Test(memory, runs_out) {
  standin.memory = standin_held.device_bytes + 1000;
  size_t free_bytes, total;
  OK(cudaMemGetInfo(&free_bytes, &total));
  cr_assert(free_bytes == 1000 && total == standin.memory);
  void *more;
  cr_assert_eq(cudaMalloc(&more, 1001), cudaErrorMemoryAllocation);
  cr_assert_eq(cudaMalloc(&more, SIZE_MAX), cudaErrorMemoryAllocation);
  OK(cudaMalloc(&more, 1000));
}

Test(memory, the_chosen_call_fails_and_a_failed_release_still_releases) {
  const standin_holdings before = standin_held;
  void *more;
  standin.failing_call = 2;
  OK(cudaMalloc(&more, 1));
  cr_assert_eq(cudaFree(more), cudaErrorUnknown);
  standin.failing_call = 3;
  cr_assert_eq(cudaMalloc(&more, 1), cudaErrorUnknown);
  OK(cudaSetDevice(0));
  cr_assert(standin_held.allocations == before.allocations && standin_held.device_bytes == before.device_bytes);
}

Test(memory, a_machine_may_lack_the_driver_or_the_card) {
  int count = -7;
  standin.machine = STANDIN_NO_DRIVER;
  cr_assert_eq(cudaGetDeviceCount(&count), cudaErrorInsufficientDriver);
  cr_assert_eq(count, -7);
  standin.machine = STANDIN_NO_CARD;
  cr_assert_eq(cudaGetDeviceCount(&count), cudaErrorNoDevice);
  standin.machine = STANDIN_ONE_CARD;
  OK(cudaGetDeviceCount(&count));
  cr_assert_eq(cudaSetDevice(count), cudaErrorInvalidDevice);
}
