/* Counts what a finished GPU kernel asks of the card. */
#pragma once

#include "ir/program.h"

/* "Naive" is without colouring, or with a barrier after every stage. "Plain" is for a block whose lists are empty. */
typedef struct gpu_cost {
  int64_t shared_bytes, naive_shared_bytes; /* Of temporaries, for a block. */
  int barriers, plain_barriers, naive_barriers;
  int plain_launches;
  int64_t bytes_moved; /* For a plain element: the entries of device memory that each stage loads, and stores. */
  double bank_passes;  /* The mean number of passes that a plain block's shared loads and stores take; 1 is ideal. */
} gpu_cost;

gpu_cost count_gpu_kernel(context *c, const kernel *k);
