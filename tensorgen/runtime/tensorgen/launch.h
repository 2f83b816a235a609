/* How a kernel from the cuda back end is told what to do. Needs no CUDA header. */
#pragma once

#include <stdint.h>

/* The blocks before `end`, back to the previous segment's, have these arguments. So one launch can serve several
 * groups of elements, and a captured launch can be replayed with other arguments. */
typedef struct tg_segment {
  int64_t end;
  void *const *arguments;
  int64_t skipped; /* So many of its last blocks do nothing. */
} tg_segment;

/* The one parameter of every __global__ function. All that it leads to is in device memory. */
typedef struct tg_launch {
  const tg_segment *segments;
  int64_t first; /* The block of elements for the first block of threads. */

  /* Only for an unfused kernel. */
  void *scratch;
  int stage, layer;

  int halvings; /* Of each block of elements: 2^halvings neighbouring blocks of threads share its lanes. */
} tg_launch;
