/* draw_kernels SEED COUNT KERNELS.tg NAIVE.c [adjoints]: writes COUNT random kernels, numbered from SEED. A kernel
 * depends on its number alone, so one that fails can be drawn again by itself. */
#include "draw.h"

#include <stdlib.h>
#include <string.h>

FILE *open_buffer(buffer *b) {
  FILE *stream = open_memstream(&b->text, &b->size);
  if (stream == NULL) abort();
  return stream;
}

static void pour(FILE *stream, buffer *b, FILE *out) {
  fclose(stream);
  fputs(b->text, out);
  free(b->text);
}

static void put_descriptors(const drawing *d, FILE *out) {
  const char *separator = "";
  for (int i = 0; i < d->tensor_count; i++) {
    const tensor *t = &d->tensors[i];
    if (t->storage < BATCHED || t->storage > POOL) continue;
    const char *mode = t->used == READ        ? "read"
                       : t->used == INCREMENT ? "increment"
                       : is_only_written(t)   ? "write"
                                              : "readwrite";
    fprintf(out, "%s%s t%d", separator, mode, i);
    if (t->via != NONE) fprintf(out, " via t%d", t->via);
    separator = "; ";
  }
}

static void draw_kernel(long number, bool adjoint, FILE *out, FILE *c) {
  static drawing d;
  buffer module, tg_body, c_body;
  FILE *tg = open_buffer(&module);
  d = (drawing){.random = (uint64_t)number * UINT64_C(0x9E3779B97F4A7C15), .for_adjoint = adjoint, .list = NONE};
  d.declarations = tg;
  d.c_declarations = c;
  d.tg = open_buffer(&tg_body);
  d.c = open_buffer(&c_body);
  for (int i = 0; i < 3; i++) d.extents[i] = 2 + below(&d, 2 + 3 * i);
  d.square = chance(&d, 35);
  if (d.square) d.extents[0] = d.extents[2] = d.extents[1];

  fprintf(tg, "module random%ld {\n", number);
  fprintf(c, "static void random%ld(const element *e) {\n", number);
  draw_body(&d);
  fputs("  kernel run(", tg);
  put_descriptors(&d, tg);
  fputs(") {\n", tg);
  pour(d.tg, &tg_body, tg);
  pour(d.c, &c_body, c);
  fputs("}\n\n", c);
  fputs("  }\n", tg);
  fclose(tg);
  if (adjoint) draw_adjoint(&d, module.text, out);
  if (!adjoint) fprintf(out, "%s}\n\n", module.text);
  free(module.text);
}

int main(int argc, char **argv) {
  const bool adjoints = argc == 6 && strcmp(argv[5], "adjoints") == 0;
  FILE *tg = argc == 5 + adjoints ? fopen(argv[3], "w") : NULL, *c = tg != NULL ? fopen(argv[4], "w") : NULL;
  if (c == NULL) {
    fputs("usage: draw_kernels SEED COUNT KERNELS.tg NAIVE.c [adjoints], where both files can be written\n", stderr);
    if (tg != NULL) fclose(tg);
    return 2;
  }
  const long first = strtol(argv[1], NULL, 10), end = first + strtol(argv[2], NULL, 10);
  fputs("#include \"naive.h\"\n\n", c);
  for (long n = first; n < end; n++) draw_kernel(n, adjoints, tg, c);
  fputs("const naive_kernel naive_kernels[] = {\n", c);
  for (long n = first; n < end; n++) fprintf(c, "    {\"random%ld_run\", random%ld},\n", n, n);
  fputs("    {0}};\n", c);
  return (fclose(tg) | fclose(c)) != 0;
}
