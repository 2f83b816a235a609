/* Fuses a list of GEMMs into one batched kernel, for callers who have such a list and want no language. */
#pragma once

#include "driver/compile.h"

enum { CHAIN_MAX_MATRICES = 1024, CHAIN_MAX_GEMMS = 1024 };

typedef enum chain_storage {
  CHAIN_BATCHED,  /* An argument: one for each element. */
  CHAIN_SHARED,   /* An argument: one for all elements, and read-only. */
  CHAIN_CONSTANT, /* Known now. Its zeros cost nothing. */
  CHAIN_TEMPORARY /* One for each element, for the length of a call. */
} chain_storage;

typedef struct chain_matrix {
  const char *name; /* A letter, then letters, digits and underscores. */
  int rows, columns;
  chain_storage storage;
  const double *values; /* A constant's, in row-major order; otherwise NULL. */
} chain_matrix;

/* C = alpha op(A) op(B) + beta C. The matrices are positions in the list, and need not differ. If beta is 0, C is not
 * read. */
typedef struct chain_gemm {
  int c, a, b;
  bool transpose_a, transpose_b;
  double alpha, beta;
} chain_gemm;

typedef struct chain {
  int matrix_count;
  const chain_matrix *matrices;
  int gemm_count;
  const chain_gemm *gemms; /* In the order in which they take effect. */
} chain;

/* As `compile`, with the list in place of the request's path and text. The program has one kernel, `run`, whose
 * arguments are the batched and shared matrices in the order of the list. An error names the GEMM or the matrix, by its
 * position from 0. */
compile_result chain_compile(context *c, const chain *list, const compile_request *request);
