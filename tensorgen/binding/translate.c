#include "binding/translate.h"

#include "driver/compile.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The best comes first. */
static const struct {
  const char *name, *flags;
} archs[] = {{"avx512", TG_FLAGS_avx512}, {"avx2", TG_FLAGS_avx2}, {"portable", TG_FLAGS_portable}};
enum { ARCHS = sizeof archs / sizeof archs[0] };

static void run_nothing(void *const *arguments, int64_t first, int64_t end) { (void)arguments, (void)first, (void)end; }

static bool cpu_runs(const char *arch) {
  return tg_usable(&(tg_program){.arch = arch, .kernels = &(tg_kernel){.run = run_nothing}});
}

static int choose_arch(context *c, const char *name) {
  const bool native = strcmp(name, "native") == 0;
  for (int i = 0; i < ARCHS; i++) {
    if (!native && strcmp(name, archs[i].name) != 0) continue;
    if (cpu_runs(archs[i].name)) return i;
    if (!native) refuse(c, (place){0}, "this CPU lacks %s; choose the architecture native", name);
  }
  refuse(c, (place){0}, "unknown architecture '%s'; choose native, avx512, avx2 or portable", name);
}

typedef struct preparation {
  const tg_translation_request *given;
  compile_request request;
  int arch;
} preparation;

static void prepare(context *c, void *data) {
  preparation *p = data;
  const tg_translation_request *r = p->given;
  if (strcmp(r->backend, "simd") != 0 && strcmp(r->backend, "reference") != 0)
    refuse(c, (place){0}, "the back end '%s' cannot be loaded at run time; choose simd or reference", r->backend);
  parameter *parameters = NEW(c, parameter, r->parameter_count);
  for (int i = 0; i < r->parameter_count; i++) {
    if (!isfinite(r->values[i])) refuse(c, (place){0}, "the param '%s' must be a finite number", r->names[i]);
    parameters[i] = (parameter){r->names[i], r->values[i]};
  }
  p->arch = choose_arch(c, r->arch);
  if (strcmp(r->backend, "reference") == 0) p->arch = choose_arch(c, "portable");
  p->request = (compile_request){.path = r->path,
                                 .text = r->text,
                                 .name = "tensorgen_program",
                                 .backend = r->backend,
                                 .arch = archs[p->arch].name,
                                 .precision = r->precision,
                                 .parameters = parameters,
                                 .parameter_count = r->parameter_count,
                                 .only = r->only};
}

void tg_translate(const tg_translation_request *request, tg_translation *out) {
  *out = (tg_translation){.error = "out of memory", .owner = context_create()};
  const locale_t plain = out->owner != NULL ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
  if (plain == NULL) return;
  const locale_t callers = uselocale(plain);
  preparation p = {.given = request};
  out->error = context_run(out->owner, prepare, &p);
  if (out->error == NULL) {
    const compile_result r = compile(out->owner, &p.request);
    *out = (tg_translation){r.error, r.source, r.report, r.error == NULL ? archs[p.arch].flags : NULL, out->owner};
  }
  uselocale(callers);
  freelocale(plain);
}

void tg_translation_free(tg_translation *t) {
  context_destroy(t->owner);
  *t = (tg_translation){0};
}

/* Names are identifiers, so none needs an escape. */
static void describe_argument(FILE *out, const tg_argument *a) {
  fprintf(out, "{\"name\": \"%s\", \"storage\": \"%s\", \"mode\": \"%s\", \"shape\": [", a->name,
          storage_name((storage)(STORAGE_BATCHED + (int)a->storage)), mode_name((access_mode)a->mode));
  for (int d = 0; d < a->rank; d++) fprintf(out, "%s%d", d > 0 ? ", " : "", a->extents[d]);
  if (a->adjoint_of != NULL) {
    fprintf(out, "], \"adjoint_of\": \"%s\"}", a->adjoint_of);
  } else {
    fprintf(out, "], \"adjoint_of\": null}");
  }
}

char *tg_describe(const tg_program *p) {
  char *description = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&description, &length);
  if (out == NULL) return NULL;
  fprintf(out, "{\"arch\": \"%s\", \"kernels\": {", p->arch);
  for (const tg_kernel *k = p->kernels; k < p->kernels + p->kernel_count; k++) {
    fprintf(out, "%s\"%s\": [", k > p->kernels ? ", " : "", k->name);
    for (int i = 0; i < k->argument_count; i++) {
      if (i > 0) fprintf(out, ", ");
      describe_argument(out, &k->arguments[i]);
    }
    fprintf(out, "]");
  }
  fprintf(out, "}}");
  const bool failed = ferror(out) != 0;
  if (fclose(out) == 0 && !failed) return description;
  free(description);
  return NULL;
}

void tg_description_free(char *description) { free(description); }
