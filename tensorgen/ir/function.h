/* The element-wise functions. runtime/tensorgen/vector.h has each as tg_NAME. */
#pragma once

#include <stdbool.h>

typedef struct function {
  const char *name;
  int arity;
  bool is_long; /* On a CPU it is a long chain of vector instructions, each of which waits for the last. */
  double (*evaluate)(double a, double b);
} function;

const function *function_named(const char *name); /* Or NULL. */
