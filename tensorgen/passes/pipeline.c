#include "passes/pipeline.h"

#include "ir/print.h"
#include "passes/passes.h"

#include <string.h>

enum { PLAIN = 1 << MACHINE_PLAIN, GPU = 1 << MACHINE_GPU, UNFUSED = 1 << MACHINE_GPU_UNFUSED, ALL = ~0 };

static const struct {
  const char *name;
  int machines;
  void (*optimising)(context *c, kernel *k), (*plain)(context *c, kernel *k);
} passes[] = {
    {"check", 0, NULL, NULL},
    {"sparsity", ~PLAIN, propagate_sparsity, NULL},
    {"order", ALL, order_contractions, order_as_written},
    {"hoist", ~PLAIN, hoist_coefficients, NULL},
    {"share", GPU, share_memory, NULL},
    {"fuse", ALL, fuse_stages, stage_each_op},
    {"unroll", ~PLAIN, unroll_stages, NULL},
    {"schedule", GPU, schedule_stages, NULL},
    {"colour", ALL, colour_temporaries, stack_temporaries},
    {"barriers", GPU, place_barriers, NULL},
    {"teams", GPU | UNFUSED, form_teams, NULL},
};

void run_passes(context *c, const program *p, const char *dump, text *dumped) {
  text names = text_new(c);
  for (size_t i = 0; i < sizeof passes / sizeof passes[0]; i++) {
    const bool shown = dump != NULL && (strcmp(dump, passes[i].name) == 0 || strcmp(dump, "all") == 0);
    if (shown) put(dumped, "# after %s\n", passes[i].name);
    for (int n = 0; n < p->kernels.count; n++) {
      kernel *k = p->kernels.at[n];
      const machine m = k->machine;
      if ((passes[i].machines & 1 << m.kind) != 0)
        (m.kind == MACHINE_PLAIN ? passes[i].plain : passes[i].optimising)(c, k);
      kernel_verify(c, k, passes[i].name);
      if (shown) print_kernel(dumped, k);
    }
    put(&names, "%s, ", passes[i].name);
  }
  if (dump != NULL && dumped->length == 0)
    refuse(c, (place){0}, "unknown stage '%s'; choose parse, %sor all", dump, names.data);
}
