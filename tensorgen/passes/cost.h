/* Counts what a finished kernel does for one element. */
#pragma once

#include "ir/program.h"

/* Bytes are those that must cross to or from the caller's memory. */
typedef struct cost {
  int64_t flops, bytes, instructions;
} cost;

typedef struct kernel_cost {
  cost always;
  cost conditional;         /* Of every `when` on a number. */
  cost *if_any, *per_entry; /* By argument: what a list adds if it has entries, and for each of them. */
} kernel_cost;

kernel_cost count_kernel(context *c, const kernel *k, int real_bytes);
