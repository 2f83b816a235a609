/* The C API for a list of GEMMs. */
#include "arguments.h"
#include "compiling.h"
#include "gemm_list.h"

#include <math.h>

CompilerSuite(gemm_list);

enum { ELEMENTS = 7, LARGEST = 25 };

extern const tg_program listed;

static int size_of(int matrix) { return matrices[matrix].rows * matrices[matrix].columns; }

static double entry(double values[][LARGEST], int matrix, bool transposed, int i, int j) {
  return values[matrix][(transposed ? j : i) * matrices[matrix].columns + (transposed ? i : j)];
}

static void multiply(const chain_gemm *g, double values[][LARGEST]) {
  double result[LARGEST] = {0};
  const int columns = matrices[g->c].columns, inner = g->transpose_a ? matrices[g->a].rows : matrices[g->a].columns;
  for (int n = 0; n < size_of(g->c); n++) {
    result[n] = g->beta * values[g->c][n];
    for (int k = 0; k < inner; k++) {
      result[n] += g->alpha * entry(values, g->a, g->transpose_a, n / columns, k) *
                   entry(values, g->b, g->transpose_b, k, n % columns);
    }
  }
  memcpy(values[g->c], result, sizeof result);
}

Test(gemm_list, gives_what_the_gemms_give_one_by_one) {
  static const int given[] = {X, W, Y, Z};
  static double before[MATRICES][ELEMENTS * LARGEST], after[MATRICES][ELEMENTS * LARGEST];
  fill_at_random(*before, sizeof before);
  memcpy(before[K], k_values, sizeof k_values);
  argument_set all = {.program = &listed, .elements = ELEMENTS};
  for (int i = 0; i < COUNT_OF(given); i++) {
    give_values(&all, matrices[given[i]].name, given[i] == W ? 1 : ELEMENTS, before[given[i]]);
  }
  run_kernel(&all, "run");
  for (int m = Y; m <= Z; m++) take_values(&all, matrices[m].name, ELEMENTS, after[m]);
  free_arguments(&all);
  for (int e = 0; e < ELEMENTS; e++) {
    double values[MATRICES][LARGEST];
    for (int m = 0; m < MATRICES; m++) {
      memcpy(values[m], before[m] + (matrices[m].storage == CHAIN_BATCHED ? e * size_of(m) : 0), sizeof values[m]);
    }
    for (int g = 0; g < GEMMS; g++) multiply(&gemms[g], values);
    for (int m = Y; m <= Z; m++) {
      for (int n = 0; n < size_of(m); n++) cr_assert_float_eq(after[m][e * size_of(m) + n], values[m][n], 1e-13);
    }
  }
}

Test(gemm_list, infers_the_descriptors_for_any_back_end) {
  static const char *const backends[] = {"simd", "cuda", "libxsmm", "reference"};
  for (int i = 0; i < COUNT_OF(backends); i++) {
    compile_request request = request_for(NULL);
    request.backend = backends[i];
    const compile_result result = chain_compile(fresh_context(), &gemm_list, &request);
    cr_assert_null(result.error, "%s", result.error);
    expect_contains(result.header, backends[i]);
    expect_contains(result.header, "read x[3][5]\n * read via[5][5]\n * readwrite let[5][4]\n * write z[5][5]");
    expect_contains(result.report, "\nrun ");
  }
}

static void expect_refused(const chain *list, const char *message) {
  const compile_request request = request_for(NULL);
  const char *error = chain_compile(fresh_context(), list, &request).error;
  cr_assert_not_null(error, "accepted, in spite of: %s", message);
  expect_contains(error, message);
}

Test(gemm_list, names_the_bad_gemm) {
  static const struct {
    int at;
    chain_gemm gemm;
    const char *message;
  } cases[] = {
      {0, {.c = T, .a = K, .b = MATRICES}, "GEMM 0: B is matrix 6, but they run from 0 to 5"},
      {1, {.c = -1, .a = K, .b = X}, "GEMM 1: C is matrix -1"},
      {2, {.c = T, .a = K, .b = X, .transpose_b = true}, "GEMM 2: the shapes do not fit: 'local' is 4 x 5, op('k') is"},
      {2, {.c = Z, .a = K, .b = X}, "GEMM 2: the shapes do not fit"},
      {3, {.c = T, .a = K, .b = X, .alpha = NAN}, "GEMM 3: alpha and beta must be finite"},
      {4, {.c = W, .a = Z, .b = Z}, "GEMM 4 writes 'via', which all elements share"},
      {0, {.c = T, .a = K, .b = X, .beta = 1}, "GEMM 0 reads the temporary 'local' before it is written"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    chain_gemm changed[GEMMS];
    memcpy(changed, gemms, sizeof gemms);
    changed[cases[i].at] = cases[i].gemm;
    expect_refused(&(chain){MATRICES, matrices, GEMMS, changed}, cases[i].message);
  }
  expect_refused(&(chain){MATRICES, matrices, 3, gemms}, "matrix 5 ('z') is in no GEMM");
  expect_refused(&(chain){T + 1, matrices, 2, gemms}, "has no result");
  expect_refused(&(chain){MATRICES, matrices, 0, gemms}, "1 to 1024 GEMMs");
}

Test(gemm_list, names_the_bad_matrix) {
  static const double infinite[15] = {[7] = INFINITY};
  static const struct {
    chain_matrix matrix;
    const char *message;
  } cases[] = {
      {{NULL, 3, 5, CHAIN_BATCHED, NULL}, "matrix 1 needs a name"},
      {{"x y", 3, 5, CHAIN_BATCHED, NULL}, "matrix 1 needs a name"},
      {{"k", 3, 5, CHAIN_BATCHED, NULL}, "matrix 1 ('k') has the name of matrix 0"},
      {{"x", 3, 0, CHAIN_BATCHED, NULL}, "matrix 1 ('x') is 3 x 0"},
      {{"x", 1 << 20, 1 << 20, CHAIN_BATCHED, NULL}, "from 1 to 16777216 entries"},
      {{"x", 3, 5, CHAIN_CONSTANT, NULL}, "needs values"},
      {{"x", 3, 5, CHAIN_BATCHED, infinite}, "is no constant"},
      {{"x", 3, 5, CHAIN_CONSTANT, infinite}, "not finite in row 1, column 2"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    chain_matrix changed[MATRICES];
    memcpy(changed, matrices, sizeof matrices);
    changed[X] = cases[i].matrix;
    expect_refused(&(chain){MATRICES, changed, GEMMS, gemms}, cases[i].message);
  }
}
