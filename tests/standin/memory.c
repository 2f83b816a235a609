#include "memory.h"

#include "capture.h"
#include "stream.h"
#include "trap.h"

#include <search.h>
#include <stdlib.h>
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
  uintptr_t start, end; /* With the guards. */
  bool open;
} allocation;

static allocation *live;
static void *by_address; /* A tree of the freed ones too. */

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

/* Allocations whose pages and guards overlap are equal. */
static int compare(const void *one, const void *other) {
  const allocation *a = one, *b = other;
  return (a->start >= b->end) - (b->start >= a->end);
}

static allocation *find(const void *address) {
  const allocation key = {.start = (uintptr_t)address, .end = (uintptr_t)address + 1};
  allocation *const *found = key.end == 0 ? NULL : tfind(&key, &by_address, compare);
  return found == NULL ? NULL : *found;
}

memory_kind memory_kind_of(const void *address) {
  const allocation *a = find(address);
  return a == NULL ? MEMORY_PAGEABLE : a->kind;
}

size_t memory_room(const void *address) {
  const allocation *a = find(address);
  if (a == NULL || a->kind == MEMORY_FREED) return 0;
  const size_t offset = (uintptr_t)address - (uintptr_t)a->data;
  return offset < a->bytes ? a->bytes - offset : 0;
}

static void open_pages(allocation *a) {
  if (a == NULL || a->kind != MEMORY_DEVICE || a->open) return;
  trap_pages(a->pages, a->page_bytes, false);
  a->open = true;
}

void memory_open(const void *address) { open_pages(find(address)); }

void memory_open_all(void) {
  for (allocation *a = live; a != NULL; a = a->next) open_pages(a);
}

void memory_close(void) {
  for (allocation *a = live; a != NULL; a = a->next) {
    if (!a->open) continue;
    a->open = false;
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
  *a = (allocation){
      live, kind, mapping + GUARD, mapping + GUARD + page_bytes - padded, .page_bytes = page_bytes, .bytes = bytes};
  a->start = (uintptr_t)mapping, a->end = a->start + page_bytes + 2 * GUARD;
  if (tsearch(a, &by_address, compare) == NULL) abort();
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
  a->kind = MEMORY_FREED;
  /* A fresh mapping merges with its guards. The system limits their number. */
  if (mmap(a->pages, a->page_bytes, PROT_NONE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) abort();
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
