/* Products with a constant matrix, by libxsmm: out[m, n] = or += in[m, k] * matrix[n][k], in every lane. */
#pragma once

#include "tensorgen/runtime.h"

typedef struct tg_gemm {
  int m, n, k;
  int in_m, in_k, out_m, out_n; /* The steps of `in` and `out`, in vectors. */
  bool adds;
  const void *matrix;

  /* Set by tg_gemms_prepare. */
  int lanes, real_bytes;
  void (*kernel)(const void *in, const void *matrix, void *out, ...);
  void *nonzeros; /* For a sparse kernel, which does all m at once. */
} tg_gemm;

/* Makes a kernel for each, sparse or dense as its matrix makes cheaper. The list ends with NULL. Kernels last as long
 * as the process. One that libxsmm cannot make is done by plain loops. */
void tg_gemms_prepare(tg_gemm *const *gemms, int lanes, int real_bytes);

void tg_gemm_run(const tg_gemm *g, const void *in, void *out);

extern const tg_engine tg_xsmm_engine;
