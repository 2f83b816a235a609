/* The tables of --report. */
#include "emit/emit.h"
#include "passes/cost.h"
#include "passes/gpu_cost.h"

static void put_cost(text *out, const char *label, cost value) {
  put(out, "%-32s %10lld %12lld %10lld", label, (long long)value.flops, (long long)value.instructions,
      (long long)value.bytes);
}

static void put_gpu_report(text *out, const program *p) {
  put(out, "\n%-32s %19s %22s %9s %13s %7s\n", "for each block", "shared bytes", "barriers", "", "bytes moved", "bank");
  put(out, "%-32s %9s %9s %7s %6s %7s %9s %13s %7s\n", "", "naive", "coloured", "naive", "placed", "plain", "launches",
      "over needed", "passes");
  for (int i = 0; i < p->kernels.count; i++) {
    const kernel *k = p->kernels.at[i];
    const gpu_cost g = count_gpu_kernel(out->owner, k);
    const int64_t needed = count_kernel(out->owner, k, k->machine.real_bytes).always.bytes;
    put(out, "%-32s %9lld %9lld %7d %6d %7d %9d %13.2f %7.2f\n", k->name, (long long)g.naive_shared_bytes,
        (long long)g.shared_bytes, g.naive_barriers, g.barriers, g.plain_barriers, g.plain_launches,
        needed > 0 ? (double)g.bytes_moved / (double)needed : 1, g.bank_passes);
  }
}

void emit_report(text *out, const program *p, const target *t) {
  context *c = out->owner;
  put(out, "%-32s %10s %12s %10s %7s %8s\n", "for each element", "flops", "instructions", "bytes", "stages", "scratch");
  for (int i = 0; i < p->kernels.count; i++) {
    const kernel *k = p->kernels.at[i];
    const kernel_cost costs = count_kernel(c, k, t->machine.real_bytes);
    put_cost(out, k->name, costs.always);
    put(out, " %7d %8lld\n", k->stages.count, (long long)k->scratch * t->machine.real_bytes);
    for (int n = 0; n < k->argument_count; n++) {
      const tensor *list = k->tensors.at[n];
      if (list->storage != STORAGE_LIST) continue;
      if (costs.if_any[n].flops > 0) {
        put_cost(out, printed(c, "  when %s", list->name), costs.if_any[n]);
        put(out, "\n");
      }
      put_cost(out, printed(c, "  each %s", list->name), costs.per_entry[n]);
      put(out, "\n");
    }
    if (costs.conditional.flops > 0) {
      put_cost(out, "  under conditions", costs.conditional);
      put(out, "\n");
    }
  }
  if (target_is_gpu(t)) put_gpu_report(out, p);
}
