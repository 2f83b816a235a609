/* A kernel's __global__ function, in which one block of threads takes one block of elements, and its description.
 * An unfused kernel runs one stage for each launch, and its description lists the launches. */
#include "emit/emitter.h"
#include "passes/gpu_cost.h"

/* More resident blocks than this would leave a thread too few registers. */
enum { MOST_RESIDENT = 4, SM_90_SHARED_BYTES = 228 << 10, RESERVED_BYTES = 1 << 10, BOUND_ARGUMENT_BYTES = 16 };

/* Shared memory begins with the block's own pointer into each argument. */
static int bound_bytes(const kernel *k) {
  return (k->argument_count * BOUND_ARGUMENT_BYTES + GPU_BANK_BYTES - 1) / GPU_BANK_BYTES * GPU_BANK_BYTES;
}

/* For tg_bind: the bytes of a block, or minus those of a list's layer. */
static const char *define_strides(emitter *e, const kernel *k) {
  text values = text_new(e->c);
  for (int i = 0; i < k->argument_count; i++) {
    const tensor *t = k->tensors.at[i];
    const long long entries = (long long)t->size * k->machine.lanes, word = sizeof(int32_t);
    put(&values, "%lld, ",
        t->storage == STORAGE_BATCHED ? entries * k->machine.real_bytes
        : t->storage == STORAGE_MAP   ? entries * word
        : t->storage == STORAGE_LIST  ? -entries * word
                                      : 0);
  }
  return define_array(e, "TG_CONSTANT int64_t", values.data, k->argument_count);
}

static void put_fused_body(emitter *e, text *body, const kernel *k) {
  put(body, "  TG_UNUSED const int scratch = %d;\n", bound_bytes(k) / k->machine.real_bytes);
  for (int i = 0; i < k->stages.count; i++) {
    const stage *s = &k->stages.at[i];
    if (s->barrier_before) put(body, "  __syncthreads();\n");
    switch (s->ops->kind) {
    case OP_WHEN: put(body, "  if (tg_layers(%d) > 0) {\n", s->ops->map->id); break;
    case OP_EACH: put(body, "  for (int layer = 0; layer < tg_layers(%d); layer++) {\n", s->ops->map->id); break;
    case OP_END: put(body, "  }\n"); break;
    default: emit_gpu_stage(e, body, k, s);
    }
  }
}

/* Also lists the stages for the launcher, as tg_launch_step. */
static void put_unfused_body(emitter *e, text *body, const kernel *k, text *steps) {
  put(body, "  TG_UNUSED tg_real *const scratch = (tg_real *)launch.scratch + (int64_t)blockIdx.x * %lld;\n",
      (long long)k->scratch * k->machine.lanes);
  put(body, "  TG_UNUSED const int layer = launch.layer;\n  switch (launch.stage) {\n");
  for (int i = 0, region_close = -1, list = 0; i < k->stages.count; i++) {
    const stage *s = &k->stages.at[i];
    const op_kind kind = s->ops->kind;
    const int close = region_end(k, i);
    if (close > region_close && close > i) region_close = close, list = s->ops->map->id;
    put(steps, "{%s, %d, %d}, ",
        kind == OP_WHEN   ? "TG_STEP_WHEN"
        : kind == OP_EACH ? "TG_STEP_EACH"
        : kind == OP_END  ? "TG_STEP_END"
                          : "TG_STEP_LAUNCH",
        list, close);
    if (kind >= OP_WHEN) continue;
    put(body, "  case %d:\n", i);
    if (i < region_close) put(body, "  if (layer >= tg_layers(%d)) break;\n", list);
    emit_gpu_stage(e, body, k, s);
    put(body, "  break;\n");
  }
  put(body, "  default: break;\n  }\n");
}

void emit_gpu_kernel(emitter *e, const kernel *k) {
  const bool fused = k->machine.kind == MACHINE_GPU;
  const gpu_cost cost = count_gpu_kernel(e->c, k);
  const long long shared = bound_bytes(k) + cost.shared_bytes;
  if (shared > GPU_SHARED_LIMIT) {
    refuse(e->c, k->where,
           "'%s' needs %lld kB of shared memory, and the limit is %d; split it, or use fewer --lanes or --no-fuse",
           k->name, shared >> 10, GPU_SHARED_LIMIT >> 10);
  }
  text body = text_new(e->c), steps = text_new(e->c);
  if (fused) {
    put_fused_body(e, &body, k);
  } else {
    put_unfused_body(e, &body, k, &steps);
  }
  const char *strides = define_strides(e, k);
  const int step_count = fused ? 0 : k->stages.count;
  const char *step_table = step_count == 0 ? "NULL" : define_array(e, "tg_launch_step", steps.data, step_count);
  const long long fit = SM_90_SHARED_BYTES / (shared + RESERVED_BYTES);

  put(e->out, "TG_KERNEL(%lld) %s_%s_kernel(tg_launch launch) {\n", fit < MOST_RESIDENT ? fit : MOST_RESIDENT,
      e->target->name, k->name);
  put(e->out, "  tg_bind(launch, %d, %s);\n  __syncthreads();\n%s}\n\n", k->argument_count, strides, body.data);
  put(e->out,
      "static const tg_device_kernel tg_device_%s = {(const void *)%s_%s_kernel, TG_THREADS, %lld, %lld, %lld, %d, "
      "%s};\n\n",
      k->name, e->target->name, k->name, shared,
      fused ? 0 : (long long)k->scratch * k->machine.lanes * k->machine.real_bytes, (long long)cost.bytes_moved,
      step_count, step_table);
}
