#include "passes/pipeline.h"

#include "ir/print.h"
#include "passes/passes.h"

#include <string.h>

static const struct {
  const char *name;
  void (*optimising)(context *c, kernel *k), (*plain)(context *c, kernel *k);
} passes[] = {
    {"check", NULL, NULL},
    {"sparsity", propagate_sparsity, NULL},
    {"order", order_contractions, order_as_written},
    {"hoist", hoist_coefficients, NULL},
    {"fuse", fuse_stages, stage_each_op},
    {"unroll", unroll_stages, NULL},
    {"colour", colour_temporaries, stack_temporaries},
};

void run_passes(context *c, const program *p, bool plain, const char *dump, text *dumped) {
  for (size_t i = 0; i < sizeof passes / sizeof passes[0]; i++) {
    void (*const pass)(context *, kernel *) = plain ? passes[i].plain : passes[i].optimising;
    const bool shown = dump != NULL && (strcmp(dump, passes[i].name) == 0 || strcmp(dump, "all") == 0);
    if (shown) put(dumped, "# after %s\n", passes[i].name);
    for (int n = 0; n < p->kernels.count; n++) {
      if (pass != NULL) pass(c, p->kernels.at[n]);
      kernel_verify(c, p->kernels.at[n], passes[i].name);
      if (shown) print_kernel(dumped, p->kernels.at[n]);
    }
  }
}
