/* A kernel's __global__ function, in which one block of threads takes one block of elements or a part of its lanes,
 * and its description. An unfused kernel runs one stage for each launch, and its description lists the launches. */
#include "emit/emitter.h"
#include "passes/gpu_cost.h"
#include "passes/occupancy.h"

/* Whether a region's last barrier may be followed by a gather. */
static bool ends_gathering(const kernel *k, int opening) {
  for (int i = region_end(k, opening); i > opening; i--) {
    if (k->stages.at[i].ops->kind == OP_GATHER) return true;
    if (k->stages.at[i].barrier_before && k->stages.at[i].ops->region == k->stages.at[opening].ops->region) break;
  }
  return false;
}

static void put_opening(emitter *e, text *body, const op *o) {
  if (op_marks_condition(o)) {
    put(body, "  if (tg_any(%s, %d)) {\n", gpu_argument(e, o->in->tensor, 0), e->machine->tuning.width);
  } else if (o->kind == OP_EACH) {
    put(body, "  for (int layer = 0; listed && layer < tg_layers(%d); layer++) {\n", o->map->id);
  } else {
    put(body, "  if (listed && tg_layers(%d) > 0) {\n", o->map->id);
  }
}

/* Writes the stages from `first` to before `end`. A gather in the background ends at the next barrier, and `gathering`
 * says whether one may be under way. So does the result. */
static bool put_stages(emitter *e, text *body, const kernel *k, int first, int end, bool gathering) {
  for (int i = first; i < end; i++) {
    const stage *s = &k->stages.at[i];
    if (s->barrier_before) {
      put(body, "  %s__syncthreads();\n", gathering && k->machine.tuning.async ? "tg_finish_copies(); " : "");
      gathering = false;
    }
    if (s->ops->kind == OP_END) {
      put(body, "  }\n");
    } else if (s->ops->kind >= OP_WHEN) {
      const bool repeats = s->ops->kind == OP_EACH;
      const int close = region_end(k, i);
      put_opening(e, body, s->ops);
      gathering |= put_stages(e, body, k, i + 1, close + 1, gathering || (repeats && ends_gathering(k, i)));
      i = close;
    } else {
      emit_gpu_stage(e, body, k, s);
      gathering |= s->ops->kind == OP_GATHER;
    }
  }
  return gathering;
}

/* The first gathers are what the block will wait for, so they go before the prefetches. */
static void put_fused_body(emitter *e, text *body, const kernel *k) {
  put(body, "  TG_UNUSED const int scratch = %d;\n", bound_bytes(k) / k->machine.real_bytes);
  int gathers = 0;
  while (gathers < k->stages.count && k->stages.at[gathers].ops->kind == OP_GATHER) gathers++;
  const bool gathering = put_stages(e, body, k, 0, gathers, false);
  put_gpu_prefetches(e, body, k);
  put_stages(e, body, k, gathers, k->stages.count, gathering);
}

static const char *step_name(op_kind kind) {
  switch (kind) {
  case OP_WHEN: return "TG_STEP_WHEN";
  case OP_EACH: return "TG_STEP_EACH";
  case OP_END: return "TG_STEP_END";
  default: return "TG_STEP_LAUNCH";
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
    if (close > region_close && close > i) {
      region_close = close;
      list = s->ops->map->id;
    }
    put(steps, "{%s, %d, %d}, ", step_name(kind), list, close);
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
  const gpu_tuning *tuning = &k->machine.tuning;
  const long long shared = shared_bytes(k);
  if (shared > k->machine.gpu->block_shared) {
    refuse(e->c, k->where,
           "'%s' needs %lld kB of shared memory for one element, and %s has %d; split it, or use --no-fuse", k->name,
           shared >> 10, k->machine.gpu->name, k->machine.gpu->block_shared >> 10);
  }
  text body = text_new(e->c);
  text steps = text_new(e->c);
  if (fused) {
    put_fused_body(e, &body, k);
  } else {
    put_unfused_body(e, &body, k, &steps);
  }
  const char *layouts = define_gpu_layouts(e, k);
  const int step_count = fused ? 0 : k->stages.count;
  const char *step_table = step_count == 0 ? "NULL" : define_array(e, "tg_launch_step", steps.data, step_count);

  put(e->out, "TG_KERNEL(%d, %d) %s_%s_kernel(tg_launch launch) {\n", tuning->threads, resident_blocks(k),
      e->target->name, k->name);
  put(e->out, "  TG_UNUSED const bool listed = tg_bind(launch, %d, %s, %d);\n", k->argument_count, layouts,
      tuning->threads);
  put(e->out, "  if (tg_layers(0) == TG_SKIPPED) return;\n%s}\n\n", body.data);
  put(e->out,
      "static const tg_device_kernel tg_device_%s = {(const void *)%s_%s_kernel, %d, %lld, %lld, %lld, %d, %s, "
      "%d};\n\n",
      k->name, e->target->name, k->name, tuning->threads, shared,
      fused ? 0 : (long long)k->scratch * k->machine.lanes * k->machine.real_bytes, (long long)cost.bytes_moved,
      step_count, step_table, __builtin_ctz((unsigned)(k->machine.lanes / tuning->width)));
}
