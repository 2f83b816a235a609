/* A program of its own, as tensorgen and the solver use some of the same names. tests/tensorgen/test_mutations.c makes
 * changes that get past the parser. */
#include "targets.h"

#include "driver/compile.h"

#include <string.h>

static status compile_kernel(const target *t, error *err) {
  context *c = context_create();
  if (c == NULL) return fail_memory(err);
  const compile_request request = {
      .path = "kernel.tg", .name = "fuzzed", .backend = t->argument, .arch = "avx2", .precision = "double"};
  const char *message = compile(c, &request).error;
  const bool is_fault = message != NULL && strstr(message, "tensorgen is at fault") != NULL;
  const status st = message == NULL ? OK : fail(err, is_fault ? FAILED : BAD_INPUT, "%s", message);
  context_destroy(c);
  return st;
}

bool targets_prepare(void) { return true; }

const target targets[] = {{"tensorgen_simd", "kernel.tg", compile_kernel, "simd"},
                          {"tensorgen_cuda", "kernel.tg", compile_kernel, "cuda"},
                          {"tensorgen_matrix", "matrix.mtx", compile_kernel, "simd"},
                          {"tensorgen_numbers", "matrix.txt", compile_kernel, "simd"},
                          {0}};
