#include "driver/compile.h"

#include "check/check.h"
#include "derive/derive.h"
#include "emit/emit.h"
#include "emit/tuning.h"
#include "passes/pipeline.h"

#include <string.h>

typedef struct job {
  const compile_request *request;
  compile_result result;
} job;

static target choose_target(context *c, const compile_request *r) {
  const target t = target_choose(c, &(target_request){r->name, r->backend, r->arch, r->precision, r->lanes, r->no_fuse,
                                                      r->tuning_count > 0, r->gpu});
  if (!r->test) return t;
  /* A test's source holds the oracle, and links the program that it tests. */
  const char *name = printed(c, "%s_oracle", r->name);
  return target_choose(c,
                       &(target_request){.name = name, .backend = "reference", .arch = r->arch, .precision = "double"});
}

static kernel *kernel_named(context *c, const program *p, const char *name) {
  for (int i = 0; i < p->kernels.count; i++) {
    if (strcmp(p->kernels.at[i]->name, name) == 0) return p->kernels.at[i];
  }
  refuse(c, (place){0}, "--only names the kernel '%s', which the program lacks; --report lists them", name);
}

static void keep_only(context *c, program *p, const char *names) {
  const program all = *p;
  p->kernels.at = NULL;
  p->kernels.count = p->kernels.capacity = 0;
  for (char *rest = printed(c, "%s", names); rest != NULL;) {
    kernel *k = kernel_named(c, &all, strsep(&rest, ","));
    bool kept = false;
    for (int i = 0; i < p->kernels.count; i++) kept |= p->kernels.at[i] == k;
    if (!kept) PUSH(c, p->kernels, k);
  }
}

static void work(context *c, void *data) {
  job *j = data;
  const compile_request *r = j->request;
  const target t = choose_target(c, r);
  text dump = text_new(c);
  text code = text_new(c);
  text header = text_new(c);
  text report = text_new(c);
  const bool trees = r->dump != NULL && (strcmp(r->dump, "parse") == 0 || strcmp(r->dump, "all") == 0);
  if (trees) put(&dump, "# after parse\n");
  const source *file = r->text != NULL ? source_from_text(c, r->path, r->text) : source_load(c, (place){0}, r->path);
  program *p = check_program(c, file, &(check_options){r->parameters, r->parameter_count, trees ? &dump : NULL});
  derive_adjoints(c, p);
  tune_kernels(c, p, t.machine, r->tunings, r->test ? 0 : r->tuning_count);
  if (r->only != NULL) keep_only(c, p, r->only);
  run_passes(c, p, r->dump, &dump);
  emit_source(&code, p, &t);
  if (r->test) emit_test_main(&code, &t, r->name);
  emit_header(&header, p, &t);
  emit_report(&report, p, &t);
  j->result = (compile_result){NULL, code.data, header.data, report.data, dump.data, p};
}

compile_result compile(context *c, const compile_request *request) {
  job j = {.request = request};
  const char *error = context_run(c, work, &j);
  return error != NULL ? (compile_result){.error = error} : j.result;
}
