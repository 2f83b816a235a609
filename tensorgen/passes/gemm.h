/* Recognises the products that a GEMM library can do: out[m, n] = or += in[m, k] * constant[k, n], in every lane. */
#pragma once

#include "ir/op.h"

typedef struct gemm_shape {
  const view *constant, *in;
  int m, n, k;     /* Indices. `m` may be NO_INDEX. */
  index_set outer; /* The rest, which are loops around the call. */
} gemm_shape;

/* A constant that only selects entries, or a tiny one, is left to the stages around it. */
bool find_gemm(const op *o, gemm_shape *out);

/* The nonzeros of a GEMM's constant, over all its indices. */
int64_t gemm_nonzeros(const op *o, const gemm_shape *g);
