/* emit_gemm_list FILE.c: compiles the list of gemm_list.h to the program `listed`. */
#include "gemm_list.h"

#include <stdio.h>

int main(int argc, char **argv) {
  context *c = argc == 2 ? context_create() : NULL;
  if (c == NULL) return 2;
  const compile_request request = {.name = "listed", .backend = "simd", .arch = "portable", .precision = "double"};
  const compile_result result = chain_compile(c, &gemm_list, &request);
  FILE *file = result.error == NULL ? fopen(argv[1], "w") : NULL;
  bool ok = file != NULL && fputs(result.source, file) >= 0;
  if (file != NULL) ok &= fclose(file) == 0;
  if (!ok) fprintf(stderr, "%s\n", result.error != NULL ? result.error : "cannot write the source");
  context_destroy(c);
  return !ok;
}
