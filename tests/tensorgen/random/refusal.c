#include "refusal.h"

#include "driver/compile.h"

#include <stdlib.h>
#include <string.h>

bool asks_too_much(const char *text) {
  const compile_request request = {.path = "random.tg",
                                   .text = text,
                                   .name = "random",
                                   .backend = "reference",
                                   .arch = "portable",
                                   .precision = "double"};
  context *c = context_create();
  if (c == NULL) abort();
  const char *error = compile(c, &request).error;
  const bool refused = error != NULL && strstr(error, "error: the adjoint needs") != NULL;
  context_destroy(c);
  return refused;
}
