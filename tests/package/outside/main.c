/* Prints ten times the derivative of 1 + 2x + 3x^2 + 4x^3, and uses the compiler as a library. */
#include "slope.h"

#include "chain/chain.h"

#include <stdio.h>
#include <stdlib.h>

static bool print_derivative(void) {
  const tg_argument *a = tg_find_kernel(&slope, "derive")->arguments;
  double *p = tg_allocate(&slope, &a[0], 1), *gain = tg_allocate(&slope, &a[1], 1), *dp = tg_allocate(&slope, &a[2], 1);
  bool ok = p != NULL && gain != NULL && dp != NULL;
  if (ok) {
    tg_pack(&slope, &a[0], p, 0, 1, (double[]){1, 2, 3, 4});
    tg_pack(&slope, &a[1], gain, 0, 1, (double[]){10});
    ok = slope_derive(1, p, gain, dp, &(tg_error){{0}});
  }
  if (ok) {
    double result[3];
    tg_unpack(&slope, &a[2], dp, 0, 1, result);
    printf("%g %g %g\n", result[0], result[1], result[2]);
  }
  free(p), free(gain), free(dp);
  return ok;
}

static bool compiles_a_product(void) {
  const chain_matrix matrices[] = {{"a", 2, 2, CHAIN_BATCHED, NULL}, {"c", 2, 2, CHAIN_BATCHED, NULL}};
  const chain_gemm square = {.c = 1, .a = 0, .b = 0, .alpha = 1};
  const compile_request request = {.name = "square", .backend = "simd", .arch = "portable", .precision = "double"};
  context *c = context_create();
  if (c == NULL) return false;
  const bool ok = chain_compile(c, &(chain){2, matrices, 1, &square}, &request).error == NULL;
  context_destroy(c);
  return ok;
}

int main(void) { return !(print_derivative() && compiles_a_product()); }
