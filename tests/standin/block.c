#include "block.h"

#include "cuda_runtime.h"
#include "fiber.h"
#include "memory.h"

enum { RETURNED = 0, MAX_BARRIERS = 4096 };

dim3 threadIdx, blockIdx;

static fiber host, threads[MAX_THREADS];
static const kernel_work *kernel;
static bool running, abandoned;

/* Where the first thread of this turn stopped, and whether any stopped elsewhere. */
static int stop;
static bool parted;

/* Whether any thread has voted yes in this turn, and in the last. */
static bool voted, elected;

static int barriers[MAX_BARRIERS], barrier_count;

static unsigned first_thread(void) { return standin.reverse ? kernel->threads - 1 : 0; }

static void hand_over(int line) {
  const unsigned me = threadIdx.x;
  if (me == first_thread()) stop = line;
  parted |= line != stop;
  threadIdx.x = standin.reverse ? me - 1 : me + 1;
  fiber_switch(&threads[me], threadIdx.x < kernel->threads ? &threads[threadIdx.x] : &host);
}

void standin_barrier(int line) {
  if (line != standin.skipped_barrier) hand_over(line);
}

int standin_barrier_or(int line, int vote) {
  voted |= vote != 0;
  standin_barrier(line);
  return elected;
}

/* A fiber lives on from block to block. */
static void thread_main(void) {
  for (;;) {
    kernel->function(kernel->launch);
    hand_over(RETURNED);
  }
}

void block_abandon(void) {
  if (!running) return;
  abandoned = true;
  fiber_switch(&threads[threadIdx.x], &host);
}

bool standin_is_global(const void *address) { return memory_kind_of(address) == MEMORY_DEVICE; }

void standin_assume(bool holds) {
  if (holds) return;
  device_fault(cudaErrorIllegalAddress, "a kernel's assumption is false; is an argument in host memory?");
  block_abandon();
}

static void note_barrier(int line) {
  for (int i = 0; i < barrier_count; i++) {
    if (barriers[i] == line) return;
  }
  if (barrier_count < MAX_BARRIERS) barriers[barrier_count++] = line;
}

int standin_take_barriers(int *lines, int room) {
  const int count = barrier_count < room ? barrier_count : room;
  for (int i = 0; i < count; i++) lines[i] = barriers[i];
  barrier_count = 0;
  return count;
}

/* A fault leaves the fibers in the middle of the kernel, but nothing runs after one. */
void block_run(const kernel_work *k, unsigned block) {
  static unsigned fiber_count;
  while (fiber_count < k->threads) fiber_create(&threads[fiber_count++], thread_main);
  kernel = k;
  blockIdx.x = block;
  for (;;) {
    threadIdx.x = first_thread();
    elected = voted, voted = false;
    running = true;
    fiber_switch(&host, &threads[threadIdx.x]);
    running = false;
    if (abandoned || parted || stop == RETURNED) break;
    note_barrier(stop);
  }
  if (abandoned) device_fault(cudaErrorIllegalAddress, "a kernel touched memory that is not its own");
  if (parted) device_fault(cudaErrorLaunchFailure, "the threads of a block did not all reach the same barrier");
}
