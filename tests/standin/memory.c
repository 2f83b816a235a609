#include "memory.h"

#include "capture.h"
#include "stream.h"
#include "trap.h"

#include <string.h>
#include <sys/mman.h>

/* GUARD is a multiple of any page size. */
enum { ALIGNMENT = 256, GUARD = 1 << 16 };

/* A NaN as a float, and twice over as a double. Not -1, which maps take for "no record". */
static const uint32_t poison = 0x7FF7A5A5;

/* The data ends as near to the guard as its alignment allows. Addresses are never used again. */
typedef struct allocation {
  struct allocation *next;
  memory_kind kind;
  char *pages, *data;
  size_t page_bytes, bytes;
} allocation;

static allocation *live, *freed;

static size_t round_up(size_t n, size_t unit) { return (n + unit - 1) / unit * unit; }

void memory_poison(void *start, size_t bytes) {
  uint32_t *words = start;
  for (size_t i = 0; i < (bytes + 3) / 4; i++) words[i] = poison;
}

bool memory_is_poison(const void *start, size_t bytes) {
  const unsigned char *byte = start, *pattern = (const unsigned char *)&poison;
  for (size_t i = 0; i < bytes; i++) {
    if (byte[i] != pattern[(uintptr_t)(byte + i) % 4]) return false;
  }
  return true;
}

static allocation *find(allocation *list, const void *address) {
  while (list != NULL && (uintptr_t)address - ((uintptr_t)list->pages - GUARD) >= list->page_bytes + 2 * GUARD) {
    list = list->next;
  }
  return list;
}

memory_kind memory_kind_of(const void *address) {
  const allocation *a = find(live, address);
  if (a != NULL) return a->kind;
  return find(freed, address) != NULL ? MEMORY_FREED : MEMORY_PAGEABLE;
}

size_t memory_room(const void *address) {
  const allocation *a = find(live, address);
  const size_t offset = a == NULL ? 0 : (uintptr_t)address - (uintptr_t)a->data;
  return a != NULL && offset < a->bytes ? a->bytes - offset : 0;
}

void memory_open(void) {
  for (const allocation *a = live; a != NULL; a = a->next) {
    if (a->kind == MEMORY_DEVICE) trap_pages(a->pages, a->page_bytes, false);
  }
}

void memory_close(void) {
  for (const allocation *a = live; a != NULL; a = a->next) {
    if (a->kind != MEMORY_DEVICE) continue;
    if (!memory_is_poison(a->data - ALIGNMENT, ALIGNMENT) ||
        !memory_is_poison(a->data + a->bytes, round_up(a->bytes, ALIGNMENT) - a->bytes)) {
      device_fault(cudaErrorIllegalAddress, "a kernel wrote just outside an allocation");
    }
    trap_pages(a->pages, a->page_bytes, true);
  }
}

static cudaError_t allocate(memory_kind kind, void **out, size_t bytes) {
  TRY(device_enter());
  TRY(capture_forbids());
  *out = NULL;
  if (bytes == 0) return cudaSuccess;
  const bool on_device = kind == MEMORY_DEVICE;
  if (on_device && (bytes > standin.memory || standin_held.device_bytes > standin.memory - bytes)) {
    return device_fail(cudaErrorMemoryAllocation);
  }
  const size_t padded = round_up(bytes, ALIGNMENT), page_bytes = round_up(ALIGNMENT + padded, trap_page_size());
  char *mapping = mmap(NULL, page_bytes + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return device_fail(cudaErrorMemoryAllocation);

  allocation *a = device_record(sizeof *a);
  *a = (allocation){live, kind, mapping + GUARD, mapping + GUARD + page_bytes - padded, page_bytes, bytes};
  live = a;
  trap_pages(a->pages, page_bytes, false);
  memory_poison(a->pages, page_bytes);
  trap_pages(a->pages, page_bytes, on_device);
  standin_held.allocations++;
  if (on_device) standin_held.device_bytes += bytes;
  *out = a->data;
  return cudaSuccess;
}

static cudaError_t release(memory_kind kind, void *data) {
  const cudaError_t entered = device_enter();
  if (data == NULL) return entered;
  TRY(capture_forbids());
  allocation **link = &live;
  while (*link != NULL && (*link)->data != data) link = &(*link)->next;
  allocation *a = *link;
  if (a == NULL || a->kind != kind)
    return device_refuse(cudaErrorInvalidValue, "this memory is not this call's to free");
  const cudaError_t finished = stream_finish_all();

  *link = a->next;
  a->next = freed;
  freed = a;
  madvise(a->pages, a->page_bytes, MADV_DONTNEED);
  trap_pages(a->pages, a->page_bytes, true);
  standin_held.allocations--;
  if (kind == MEMORY_DEVICE) standin_held.device_bytes -= a->bytes;
  return entered != cudaSuccess ? entered : finished;
}

cudaError_t cudaMalloc(void **devPtr, size_t size) { return allocate(MEMORY_DEVICE, devPtr, size); }
cudaError_t cudaMallocHost(void **ptr, size_t size) { return allocate(MEMORY_PINNED, ptr, size); }
cudaError_t cudaFree(void *devPtr) { return release(MEMORY_DEVICE, devPtr); }
cudaError_t cudaFreeHost(void *ptr) { return release(MEMORY_PINNED, ptr); }

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  TRY(device_enter());
  *total = standin.memory;
  *free = standin.memory > standin_held.device_bytes ? standin.memory - standin_held.device_bytes : 0;
  return cudaSuccess;
}
