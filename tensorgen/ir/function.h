/* The element-wise functions. runtime/tensorgen/vector.h has each as tg_NAME. */
#pragma once

typedef struct function {
  const char *name;
  int arity;
  double (*evaluate)(double a, double b);
} function;

const function *function_named(const char *name); /* Or NULL. */
