#include "base/alloc.h"

#include "base/cgroup.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

void *alloc_array(int64_t count, size_t size) {
  if (count < 0) return NULL;
  return calloc(count > 0 ? (size_t)count : 1, size);
}

void *alloc_grow(void *array, int64_t *capacity, int64_t count, size_t size) {
  if (array != NULL && count <= *capacity) return array;
  int64_t wanted = *capacity < 8 ? 16 : 2 * *capacity;
  if (wanted < count) wanted = count;
  void *grown = reallocarray(array, (size_t)wanted, size);
  if (grown != NULL) *capacity = wanted;
  return grown;
}

void *alloc_pages(size_t bytes) {
  if (bytes < HUGE_PAGE) {
    const size_t padded = round_up(bytes + 1, CACHE_LINE);
    void *small = aligned_alloc(CACHE_LINE, padded);
    return small == NULL ? NULL : memset(small, 0, padded);
  }
  const size_t length = round_up(bytes, (size_t)sysconf(_SC_PAGESIZE));
  char *mapped =
      mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) return NULL; /* NOLINT(performance-no-int-to-ptr): the system's own macro. */
  const size_t before = round_up((uintptr_t)mapped, HUGE_PAGE) - (uintptr_t)mapped;
  if (before > 0) munmap(mapped, before);
  munmap(mapped + before + length, HUGE_PAGE - before);
#ifdef MADV_HUGEPAGE
  madvise(mapped + before, length, MADV_HUGEPAGE);
#endif
  return mapped + before;
}

void alloc_pages_free(void *pages, size_t bytes) {
  if (bytes < HUGE_PAGE) {
    free(pages);
  } else if (pages != NULL) {
    munmap(pages, bytes);
  }
}

int64_t alloc_peak_bytes(void) {
  struct rusage usage;
  return getrusage(RUSAGE_SELF, &usage) == 0 ? (int64_t)usage.ru_maxrss * 1024 : 0;
}

int64_t alloc_machine_bytes(void) {
  return (int64_t)fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), cgroup_memory_bytes());
}

static double room_under(int resource, double used_pages) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return INFINITY;
  return fmax(0, (double)limit.rlim_cur - used_pages * (double)sysconf(_SC_PAGESIZE));
}

double alloc_process_room(void) {
  enum { MAPPED = 0, DATA = 5, COUNTS }; /* Of statm. */
  char line[256] = "", *next = line;
  FILE *file = fopen("/proc/self/statm", "r");
  if (file != NULL && fgets(line, sizeof line, file) == NULL) line[0] = '\0';
  if (file != NULL) fclose(file);
  double pages[COUNTS];
  for (int i = 0; i < COUNTS; i++) pages[i] = strtod(next, &next);
  return fmin(room_under(RLIMIT_AS, pages[MAPPED]), room_under(RLIMIT_DATA, pages[DATA]));
}
