/* From a .tg text to C for this process, and back from the loaded code to a description of its kernels. */
#pragma once

#include <tensorgen/runtime.h>

typedef struct tg_translation_request {
  const char *path, *text, *only;         /* As in compile_request. */
  const char *backend, *arch, *precision; /* `arch` may be "native". */
  int parameter_count;
  const char *const *names;
  const double *values;
} tg_translation_request;

typedef struct tg_translation {
  const char *error; /* NULL on success. Otherwise nothing else is set. */
  const char *source, *report;
  const char *flags; /* What the C compiler needs for the source, parted by spaces. */
  struct context *owner;
} tg_translation;

/* The source defines `const tg_program tensorgen_program`. Numbers are read and written alike in any locale.
 * Free the result after an error too. */
void tg_translate(const tg_translation_request *request, tg_translation *out);
void tg_translation_free(tg_translation *t);

/* JSON: {"arch": ..., "kernels": {NAME: [{"name", "storage", "mode", "shape", "adjoint_of"}, ...], ...}}, in the
 * program's order. NULL if memory has run out. */
char *tg_describe(const tg_program *p);
void tg_description_free(char *description);
