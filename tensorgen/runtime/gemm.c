/* The only file that calls libxsmm, whose interface changes after version 1.17. */
#include "tensorgen/gemm.h"

#include <libxsmm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A sparse kernel is straight-line code with a load for each nonzero, so it pays only when it drops enough. */
static const double sparse_below = 0.5;

static double real_at(const tg_gemm *g, const void *reals, int i) {
  return g->real_bytes == sizeof(double) ? ((const double *)reals)[i] : ((const float *)reals)[i];
}

static const libxsmm_gemm_descriptor *describe(libxsmm_descriptor_blob *blob, const tg_gemm *g, int m, int lda, int ldb,
                                               int ldc) {
  const libxsmm_gemm_precision precision =
      g->real_bytes == sizeof(double) ? LIBXSMM_GEMM_PRECISION_F64 : LIBXSMM_GEMM_PRECISION_F32;
  return libxsmm_gemm_descriptor_dinit(blob, precision, m, g->n, g->k, lda, ldb, ldc, 1, g->adds, 0,
                                       LIBXSMM_GEMM_PREFETCH_NONE);
}

/* A packed kernel is row-major with the lane last, so the matrix is its B, by columns. */
static void prepare_sparse(tg_gemm *g) {
  const int size = g->n * g->k;
  const int lda = g->m == 1 ? g->k : g->in_m;
  const int ldc = g->m == 1 ? g->n : g->out_m;
  if (g->in_k != 1 || g->out_n != 1 || lda < g->k || ldc < g->n) return;
  unsigned *first = calloc((size_t)g->n + 1, sizeof *first);
  unsigned *row = calloc((size_t)size, sizeof *row);
  unsigned count = 0;
  char *nonzeros = calloc((size_t)size, (size_t)g->real_bytes);
  for (int i = 0; i < size && first != NULL && row != NULL && nonzeros != NULL; i++) {
    if (real_at(g, g->matrix, i) != 0) {
      memcpy(nonzeros + (size_t)count * (size_t)g->real_bytes, (const char *)g->matrix + i * g->real_bytes,
             (size_t)g->real_bytes);
      row[count++] = (unsigned)(i % g->k);
    }
    first[i / g->k + 1] = count;
  }
  libxsmm_descriptor_blob blob;
  if (count > 0 && count < sparse_below * size) {
    g->kernel =
        libxsmm_create_xcsc_soa(describe(&blob, g, g->m, lda, 0, ldc), first, row, nonzeros, (unsigned)g->lanes).xmm;
  }
  if (g->kernel != NULL) {
    g->nonzeros = nonzeros;
  } else {
    free(nonzeros);
  }
  free(first);
  free(row);
}

/* A dense kernel is column-major: its rows are the lanes, and it does one m. */
static void prepare_dense(tg_gemm *g) {
  libxsmm_descriptor_blob blob;
  g->kernel = libxsmm_xmmdispatch(describe(&blob, g, g->lanes, g->in_k * g->lanes, g->k, g->out_n * g->lanes)).xmm;
}

void tg_gemms_prepare(tg_gemm *const *gemms, int lanes, int real_bytes) {
  libxsmm_init();
  for (; *gemms != NULL; gemms++) {
    (*gemms)->lanes = lanes;
    (*gemms)->real_bytes = real_bytes;
    prepare_sparse(*gemms);
    if ((*gemms)->kernel == NULL) prepare_dense(*gemms);
  }
}

static void run_loops(const tg_gemm *g, const void *in, void *out) {
  for (int n = 0; n < g->n; n++) {
    for (int lane = 0; lane < g->lanes; lane++) {
      const int at = n * g->out_n * g->lanes + lane;
      double sum = g->adds ? real_at(g, out, at) : 0;
      for (int k = 0; k < g->k; k++)
        sum += real_at(g, in, k * g->in_k * g->lanes + lane) * real_at(g, g->matrix, n * g->k + k);
      if (g->real_bytes == sizeof(double)) {
        ((double *)out)[at] = sum;
      } else {
        ((float *)out)[at] = (float)sum;
      }
    }
  }
}

void tg_gemm_run(const tg_gemm *g, const void *in, void *out) {
  if (g->nonzeros != NULL) {
    g->kernel(in, g->nonzeros, out);
    return;
  }
  const ptrdiff_t vector = g->lanes * g->real_bytes;
  for (int m = 0; m < g->m; m++) {
    const void *from = (const char *)in + m * g->in_m * vector;
    void *to = (char *)out + m * g->out_m * vector;
    if (g->kernel != NULL) {
      g->kernel(from, g->matrix, to);
    } else {
      run_loops(g, from, to);
    }
  }
}

/* libxsmm ends the process if it is asked for a packed kernel on a target without AVX. */
static bool usable(const tg_program *p, tg_error *why_not) {
  libxsmm_init();
  const int needed = strcmp(p->arch, "avx512") == 0 ? LIBXSMM_X86_AVX512_CORE : LIBXSMM_X86_AVX2;
  if (libxsmm_get_target_archid() >= needed) return true;
  snprintf(why_not->message, sizeof why_not->message, "libxsmm's target is %s, and %s is needed",
           libxsmm_get_target_arch(), p->arch);
  return false;
}

const tg_engine tg_xsmm_engine = {usable, NULL};
