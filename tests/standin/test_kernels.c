#include "rig.h"

#define TG_REAL_BYTES 8
#define TG_VECTOR_BYTES 32
#define TG_GPU
#include "tensorgen/thread.h"

TestSuite(kernels, .init = rig_up, .timeout = 30);

static double *const shared = (double *)tg_shared_memory;

/* Each thread takes the value of the one `launch.stage` after it. Those with no such thread keep their own. */
enum { SHIFT_BARRIER = __LINE__ + 3 };
__global__ static void __launch_bounds__(THREADS, 2) shift(tg_launch launch) {
  shared[threadIdx.x] = *my_value(launch);
  __syncthreads();
  const int from = (int)threadIdx.x + launch.stage;
  if (from >= 0 && from < THREADS) *my_value(launch) = shared[from];
}

static bool shifts_rightly(int distance, bool reverse) {
  standin.reverse = reverse;
  rig.launch.stage = distance;
  rig_upload(rig.device, rig.pinned, BYTES);
  OK(rig_run(shift));
  bool right = true;
  for (int i = 0; i < COUNT; i++) {
    const int from = i % THREADS + distance;
    right &= rig_value(i) == (from >= 0 && from < THREADS ? i + distance : i);
  }
  return right;
}

Test(kernels, a_barrier_orders_threads) {
  for (int i = 0; i < 4; i++) cr_assert(shifts_rightly(i < 2 ? 1 : -1, i % 2));
  int lines[2];
  cr_assert_eq(standin_take_barriers(lines, 2), 1);
  cr_assert_eq(lines[0], SHIFT_BARRIER);
  cr_assert_eq(standin_take_barriers(lines, 2), 0);
  cr_assert_eq(standin_count.launches, 4);
  cr_assert_eq(standin_count.broken_rules, 0);
}

Test(kernels, a_missing_barrier_shows_in_one_of_the_two_orders) {
  standin.skipped_barrier = SHIFT_BARRIER;
  cr_assert(!shifts_rightly(1, false) && shifts_rightly(1, true));
  cr_assert(shifts_rightly(-1, false) && !shifts_rightly(-1, true));
}

/* `launch.stage` says whether the thread waits for its copy. */
static void copy_and_negate(tg_launch launch) {
  tg_copy_later(&shared[threadIdx.x], my_value(launch));
  if (launch.stage != 0) tg_finish_copies();
  __syncthreads();
  const double value = shared[threadIdx.x];
  tg_finish_copies();
  *my_value(launch) = -value;
}

Test(kernels, a_copy_in_the_background_is_there_only_after_the_wait) {
  rig.launch.stage = 1;
  OK(rig_run(copy_and_negate));
  cr_assert_eq(rig_value(3), -3);
  rig.launch.stage = 0;
  OK(rig_run(copy_and_negate));
  cr_assert(isnan(rig_value(3)));
}

static void take_ticket(tg_launch launch) {
  const double ticket = atomicAdd(values_of(launch), 1.0);
  if (threadIdx.x == 1) *my_value(launch) = ticket;
}

Test(kernels, blocks_run_in_either_order) {
  OK(rig_run(take_ticket));
  cr_assert_eq(rig_value(1), 1);
  standin.reverse = true;
  OK(rig_run(take_ticket));
  cr_assert_eq(rig_value(1), 2 * COUNT - 2);
}

static void inherit_shared(tg_launch launch) {
  *my_value(launch) = shared[threadIdx.x];
  shared[threadIdx.x] = 1;
}

Test(kernels, each_block_finds_nan_in_shared_memory) {
  OK(rig_run(inherit_shared));
  for (int i = 0; i < COUNT; i++) cr_assert(isnan(rig_value(i)));
}

static void write_shared(tg_launch launch) { shared[launch.stage] = 1; }
static void write_global(tg_launch launch) { values_of(launch)[launch.stage] = 1; }

static void strays_at(void (*kernel)(tg_launch), int inside, int outside) {
  rig.launch.stage = inside;
  OK(rig_run(kernel));
  rig.launch.stage = outside;
  cr_assert_eq(rig_run(kernel), cudaErrorIllegalAddress);
  cr_assert_eq(rig_launch(add, rig.stream), cudaErrorIllegalAddress, "a fault must be sticky");
}

Test(kernels, a_write_just_past_shared_memory_faults) { strays_at(write_shared, THREADS - 1, THREADS); }
Test(kernels, a_write_far_past_shared_memory_faults) { strays_at(write_shared, 0, 10000); }
Test(kernels, a_write_just_past_an_allocation_faults) { strays_at(write_global, COUNT - 1, COUNT); }
Test(kernels, a_write_far_past_an_allocation_faults) { strays_at(write_global, 0, 1000); }
Test(kernels, a_write_before_an_allocation_faults) { strays_at(write_global, 0, -1); }

static void leave_early(tg_launch launch) {
  if ((int)threadIdx.x == launch.stage) return;
  __syncthreads();
}

static void part_ways(tg_launch launch) {
  if ((int)threadIdx.x == launch.stage) {
    __syncthreads();
    return;
  }
  __syncthreads();
}

Test(kernels, a_thread_may_not_leave_before_a_barrier) { cr_assert_eq(rig_run(leave_early), cudaErrorLaunchFailure); }
Test(kernels, threads_may_not_wait_at_two_barriers) { cr_assert_eq(rig_run(part_ways), cudaErrorLaunchFailure); }

Test(kernels, segments_on_the_host_fault) {
  const tg_segment segment = {BLOCKS, rig.table, 0};
  rig.launch.segments = &segment;
  cr_assert_eq(rig_run(add), cudaErrorIllegalAddress);
}

Test(kernels, segments_that_end_too_soon_fault) {
  rig.launch.first = 1;
  cr_assert_eq(rig_run(add), cudaErrorIllegalAddress);
}

Test(kernels, scratch_on_the_host_faults) {
  rig.launch.scratch = rig.pinned;
  cr_assert_eq(rig_run(add), cudaErrorIllegalAddress);
}

Test(kernels, a_table_on_the_host_faults) {
  rig_upload(rig.segment, &(tg_segment){BLOCKS, (void **)&rig.device, 0}, sizeof(tg_segment));
  cr_assert_eq(rig_run(add), cudaErrorIllegalAddress);
}

/* As a generated kernel starts, with one argument. */
static void bind_array(tg_launch launch) { tg_bind(launch, 1, &(tg_layout){0}, THREADS); }
static void bind_list(tg_launch launch) {
  tg_bind(launch, 1, &(tg_layout){.block_bytes = 4, .is_list = true}, THREADS);
}

Test(kernels, an_argument_on_the_host_faults) {
  OK(rig_run(bind_array));
  rig_upload(rig.table, &rig.pinned, sizeof rig.pinned);
  cr_assert_eq(rig_run(bind_array), cudaErrorIllegalAddress);
}

Test(kernels, a_list_with_entries_on_the_host_faults) {
  int32_t entries[1];
  tg_list list = {(int64_t *)rig.device + 4, (int32_t *)rig.device};
  OK(cudaMemsetAsync(rig.device, 0, BYTES, rig.stream));
  rig_upload(rig.device, &list, sizeof list);
  OK(rig_run(bind_list));
  list.entries = entries;
  rig_upload(rig.device, &list, sizeof list);
  cr_assert_eq(rig_run(bind_list), cudaErrorIllegalAddress);
}

Test(kernels, a_freed_argument_faults) {
  OK(cudaFree(rig.device));
  cr_assert_eq(rig_run(add), cudaErrorIllegalAddress);
}

static cudaError_t launch_shaped(unsigned blocks, unsigned threads, size_t shared_bytes) {
  return cudaLaunchKernel((const void *)write_shared, (dim3){blocks, 1, 1}, (dim3){threads, 1, 1},
                          (void *[]){&rig.launch}, shared_bytes, rig.stream);
}

Test(kernels, each_card_has_its_own_shared_memory) {
  const enum cudaFuncAttribute most = cudaFuncAttributeMaxDynamicSharedMemorySize;
  const int bytes[STANDIN_CARDS] = {[STANDIN_SM_70] = 98304,
                                    [STANDIN_SM_80] = 166912,
                                    [STANDIN_SM_86] = 101376,
                                    [STANDIN_SM_90] = 232448,
                                    [STANDIN_GFX90A] = 65536};
  for (standin.card = 0; standin.card < STANDIN_CARDS; standin.card++) {
    OK(cudaFuncSetAttribute((const void *)add, most, bytes[standin.card]));
    cr_assert_eq(cudaFuncSetAttribute((const void *)add, most, bytes[standin.card] + 1), cudaErrorInvalidValue);
  }
  standin.card = STANDIN_SM_80;
}

Test(kernels, launches_have_limits) {
  cr_assert_eq(launch_shaped(0, 1, 8), cudaErrorInvalidConfiguration);
  cr_assert_eq(launch_shaped(1U << 31, 1, 8), cudaErrorInvalidConfiguration);
  cr_assert_eq(launch_shaped(1, 0, 8), cudaErrorInvalidConfiguration);
  cr_assert_eq(launch_shaped(1, 1025, 8), cudaErrorInvalidConfiguration);
  cr_assert_eq(launch_shaped(1, 1, 49153), cudaErrorInvalidValue);
  OK(launch_shaped(1, 1024, 49152));

  const enum cudaFuncAttribute most = cudaFuncAttributeMaxDynamicSharedMemorySize;
  OK(cudaFuncSetAttribute((const void *)add, most, 166912));
  cr_assert_eq(launch_shaped(1, 1, 49153), cudaErrorInvalidValue, "another kernel's limit was raised");
  cr_assert_eq(cudaFuncSetAttribute((const void *)write_shared, most, 166913), cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute((const void *)write_shared, most, 166912));
  OK(launch_shaped(1, 1, 166912));
  OK(cudaStreamSynchronize(rig.stream));
  cr_assert_eq(standin_count.kernels_run, 2);
}
