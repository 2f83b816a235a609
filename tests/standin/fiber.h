/* Stacks that take turns on one thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A zeroed fiber stands for the thread's own stack. */
typedef struct fiber {
  void *resume[5]; /* For __builtin_setjmp. */
  void (*entry)(void);
  bool started;
  const void *stack;
  size_t stack_bytes;
} fiber;

/* `entry` runs at the first switch to the fiber, and never returns. */
void fiber_create(fiber *f, void (*entry)(void));

void fiber_switch(fiber *from, fiber *to);
