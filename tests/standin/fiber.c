/* A fiber starts by setcontext, which costs a system call. Later switches use the compiler's own jumps. */
#include "fiber.h"

#include "trap.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#define START_SWITCH __sanitizer_start_switch_fiber
#define FINISH_SWITCH __sanitizer_finish_switch_fiber
#else
#define START_SWITCH(saved, stack, bytes) (void)(saved)
#define FINISH_SWITCH(saved, stack, bytes) (void)(saved)
#endif

/* AddressSanitizer would take a jump for the end of all the frames on the stack. */
#define UNCHECKED __attribute__((noinline, no_sanitize_address))

/* CUDA allows a thread 512 KiB of local memory. */
enum { STACK_BYTES = 640 << 10, CACHE_LINE = 64 };

static fiber *left, *entered;

void fiber_create(fiber *f, void (*entry)(void)) {
  char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (stack == MAP_FAILED) abort();
  trap_pages(stack, trap_page_size(), true);
  /* Staggered, or the tops of all stacks would share a few sets of the cache. */
  static size_t count;
  *f = (fiber){.entry = entry, .stack = stack, .stack_bytes = STACK_BYTES - count++ * 7 % 512 * CACHE_LINE};
}

static void begin(void) {
  FINISH_SWITCH(NULL, &left->stack, &left->stack_bytes);
  entered->entry();
}

UNCHECKED static void start(fiber *f) {
  static ucontext_t context;
  if (getcontext(&context) != 0) abort();
  context.uc_stack = (stack_t){.ss_sp = (void *)f->stack, .ss_size = f->stack_bytes};
  makecontext(&context, begin, 0);
  setcontext(&context);
}

UNCHECKED static void jump(fiber *f) {
  if (f->started) __builtin_longjmp(f->resume, 1);
  f->started = true;
  start(f);
}

UNCHECKED void fiber_switch(fiber *from, fiber *to) {
  void *saved = NULL;
  left = from, entered = to;
  from->started = true;
  START_SWITCH(&saved, to->stack, to->stack_bytes);
  if (__builtin_setjmp(from->resume) == 0) jump(to);
  FINISH_SWITCH(saved, &left->stack, &left->stack_bytes);
}
