/* Kernel launches: their limits, where their parameter may lead, and their shared memory. */
#include "block.h"
#include "capture.h"
#include "memory.h"
#include "stream.h"
#include "trap.h"

enum { MAX_SHARED = 227 << 10 }; /* Of any card. */

/* The rest leaves room for a trap on a machine with any page size. */
_Alignas(16) unsigned char tg_shared_memory[MAX_SHARED + (192 << 10)];

typedef struct shared_limit {
  struct shared_limit *next;
  const void *function;
  size_t bytes;
} shared_limit;

static shared_limit *limits;

static shared_limit *limit_of(const void *function) {
  for (shared_limit *l = limits; l != NULL; l = l->next) {
    if (l->function == function) return l;
  }
  shared_limit *l = device_record(sizeof *l);
  *l = (shared_limit){limits, function, (size_t)device_limits()->default_shared};
  return limits = l;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value) {
  TRY(device_enter());
  if (func == NULL) return device_refuse(cudaErrorInvalidDeviceFunction, "the kernel is null");
  if (attr == cudaFuncAttributePreferredSharedMemoryCarveout && value >= -1 && value <= 100) return cudaSuccess;
  if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize || value < 0 || value > device_most_shared()) {
    return device_refuse(cudaErrorInvalidValue, "a kernel's attribute is out of the card's range");
  }
  limit_of(func)->bytes = (size_t)value;
  return cudaSuccess;
}

static bool is_line(dim3 d, unsigned most) { return d.x >= 1 && d.x <= most && d.y == 1 && d.z == 1; }

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                             cudaStream_t stream) {
  TRY(stream_enter(&stream));
  if (func == NULL) return device_refuse(cudaErrorInvalidDeviceFunction, "the kernel is null");
  if (!is_line(gridDim, INT32_MAX) || !is_line(blockDim, MAX_THREADS)) {
    return device_refuse(cudaErrorInvalidConfiguration, "a grid or block is empty, too large or not one-dimensional");
  }
  if (sharedMem > limit_of(func)->bytes) {
    return device_refuse(cudaErrorInvalidValue, "a launch asks for more shared memory than its kernel is allowed");
  }
  standin_count.partial_warps += blockDim.x % (unsigned)device_limits()->warp != 0;
  standin_count.launches += !capture_has(stream);
  const kernel_work k = {(void (*)(tg_launch))func, *(const tg_launch *)args[0], gridDim.x, blockDim.x, sharedMem};
  return stream_submit(stream, (work){WORK_KERNEL, .kernel = k});
}

static bool on_device(const void *address, size_t bytes) {
  return memory_kind_of(address) == MEMORY_DEVICE && memory_room(address) >= bytes;
}

static const char *launch_problem(const kernel_work *k) {
  if (k->launch.scratch != NULL && !on_device(k->launch.scratch, 1)) return "a launch's scratch is not device memory";
  for (const tg_segment *s = k->launch.segments; on_device(s, sizeof *s); s++) {
    if (s->end <= k->launch.first) continue;
    if (!on_device(s->arguments, sizeof(void *))) return "a segment's table of arguments is not in device memory";
    if (s->end >= k->launch.first + (k->blocks >> k->launch.halvings)) return NULL;
  }
  return "a launch's segments are not in device memory, or end before its blocks do";
}

void kernel_run(const kernel_work *k) {
  memory_open_all();
  const char *problem = launch_problem(k);
  if (problem != NULL) {
    device_fault(cudaErrorIllegalAddress, problem);
    return;
  }
  /* Past the launch's shared memory come poison, up to the end of the page, and then a trap. */
  const size_t page = trap_page_size();
  unsigned char *end = tg_shared_memory + k->shared_bytes;
  const size_t slack = (page - (uintptr_t)end % page) % page;
  const size_t trapped = (sizeof tg_shared_memory - k->shared_bytes - slack) / page * page;
  memory_poison(tg_shared_memory, k->shared_bytes + slack);
  trap_pages(end + slack, trapped, true);
  for (unsigned i = 0; i < k->blocks && device_health() == cudaSuccess; i++) {
    memory_poison(tg_shared_memory, k->shared_bytes / 4 * 4);
    block_run(k, standin.reverse ? k->blocks - 1 - i : i);
  }
  trap_pages(end + slack, trapped, false);
  if (!memory_is_poison(end, slack)) device_fault(cudaErrorIllegalAddress, "a kernel wrote past its shared memory");
  standin_count.kernels_run++;
}
