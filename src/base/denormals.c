#include "base/denormals.h"

#if defined(__x86_64__)

#include <xmmintrin.h>

enum { FLUSH = 0x8040 }; /* Results and operands. */
static uint64_t get_mode(void) { return _mm_getcsr(); }
void denormals_restore(uint64_t mode) { _mm_setcsr((unsigned)mode); }

#elif defined(__aarch64__)

enum { FLUSH = 1 << 24 };

static uint64_t get_mode(void) {
  uint64_t mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

void denormals_restore(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }

#else

enum { FLUSH = 0 };
static uint64_t get_mode(void) { return 0; }
void denormals_restore(uint64_t mode) { (void)mode; }

#endif

uint64_t denormals_flush(void) {
  const uint64_t old = get_mode();
  denormals_restore(old | FLUSH);
  return old;
}
