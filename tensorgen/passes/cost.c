#include "passes/cost.h"

kernel_cost count_kernel(context *c, const kernel *k, int real_bytes) {
  kernel_cost total = {.if_any = NEW(c, cost, k->argument_count), .per_entry = NEW(c, cost, k->argument_count)};
  for (int i = 0; i < k->argument_count; i++) {
    const tensor *t = k->tensors.at[i];
    if (t->storage == STORAGE_MAP) total.always.bytes += t->size * (int64_t)sizeof(int32_t);
    if (t->storage == STORAGE_LIST) total.per_entry[i].bytes += t->size * (int64_t)sizeof(int32_t);
    if (t->storage != STORAGE_BATCHED) continue;
    const access_mode mode = kernel_descriptor(k, t, NULL)->mode;
    total.always.bytes += (int64_t)t->size * real_bytes * (mode == MODE_READ || mode == MODE_WRITE ? 1 : 2);
  }
  cost *open[4] = {&total.always, &total.always, &total.always, &total.always};
  for (int i = 0, depth = 0; i < k->stages.count; i++) {
    const stage *s = &k->stages.at[i];
    const op *o = s->ops;
    if (o->kind == OP_WHEN && depth < 3) {
      open[++depth] = op_marks_condition(o) ? &total.conditional : &total.if_any[o->map->id];
    } else if (o->kind == OP_EACH && depth < 3) {
      open[++depth] = &total.per_entry[o->map->id];
    } else if (o->kind == OP_END && depth > 0) {
      depth--;
    }
    open[depth]->flops += stage_flops(s);
    open[depth]->instructions += stage_instructions(s);
    if (o->pool != NULL) open[depth]->bytes += (int64_t)o->pool->size * real_bytes * (o->accumulate ? 2 : 1);
  }
  return total;
}
