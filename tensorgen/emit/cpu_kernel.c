/* A kernel's own function: the loop over blocks, which calls the stages. An argument's variable is its name and an
 * underscore, so it cannot be a word of C. */
#include "emit/emitter.h"

enum { MAX_SCRATCH_BYTES = 2 << 20 };

const char *cpu_pointer(emitter *e, const tensor *t, int offset) {
  if (t->storage == STORAGE_TEMPORARY && e->borrowed[t->id]) return printed(e->c, "borrowed%d + %d", t->id, offset);
  if (t->storage == STORAGE_TEMPORARY) return printed(e->c, "scratch + %d", t->offset + offset);
  return printed(e->c, t->storage == STORAGE_CONSTANT ? "%s + %d" : "%s_ + %d",
                 t->storage == STORAGE_CONSTANT ? define_constant(e, t) : t->name, offset);
}

/* A whole block of an interleaved pool needs no copy, if neither it nor its temporary is written while that is in use.
 */
static bool can_borrow(const emitter *e, const kernel *k, int gather) {
  const op *o = k->stages.at[gather].ops;
  if (o->kind != OP_GATHER || !o->pool->interleaved || e->target->machine.lanes == 1 ||
      o->out.tensor->size != o->pool->size)
    return false;
  bool changed = false, safe = true;
  for (const stage *s = k->stages.at + gather + 1; s < k->stages.at + k->stages.count; s++) {
    for (const op *later = s->ops; later < s->ops + s->op_count; later++) {
      changed |= later->kind == OP_SCATTER && later->pool == o->pool;
      safe &= later->out.tensor != o->out.tensor;
      for (int n = 0; n < later->inputs; n++)
        safe &= later->in[n].tensor != o->out.tensor || (!changed && later->region == o->region);
    }
  }
  return safe;
}

static void emit_borrowing(emitter *e, text *body, const op *o) {
  const bool listed = o->map->storage == STORAGE_LIST;
  put(body, "    const tg_vector *const borrowed%d = tg_borrow_block(scratch + %d, %s_, %s%s + %d, %d);\n",
      o->out.tensor->id, o->out.tensor->offset, o->pool->name, listed ? "entry" : o->map->name, listed ? "" : "_",
      o->entry * e->target->machine.lanes, o->pool->size);
}

static void emit_transfer(emitter *e, text *body, const stage *s, prefetch_plan *plan) {
  const op *o = s->ops;
  const bool gather = o->kind == OP_GATHER;
  const int pace = prefetch_pace(e, plan, s);
  const char *rest = printed(e->c,
                             "(%stg_vector *restrict lanes, %stg_real *pool, const int32_t *entry%s) {\n"
                             "  tg_%s%s(lanes, pool, entry, %d, %d, %s, %d);\n}\n",
                             gather ? "" : "const ", gather ? "const " : "", pace > 0 ? ", const uintptr_t *ahead" : "",
                             gather          ? "gather"
                             : o->accumulate ? "scatter_add"
                                             : "scatter",
                             o->pool->interleaved && e->target->machine.lanes > 1 ? "_block" : "", o->pool->size,
                             target_record_stride(e->target, o->pool), pace > 0 ? "ahead" : "NULL", pace);
  const view *record = gather ? &o->out : o->in;
  put(body, "    %s(%s, %s_, %s%s + %d", define_function(e, rest, rest, 0),
      cpu_pointer(e, record->tensor, view_origin(record)), o->pool->name,
      o->map->storage == STORAGE_LIST ? "entry" : o->map->name, o->map->storage == STORAGE_LIST ? "" : "_",
      o->entry * e->target->machine.lanes);
  put_queue_take(e, body, plan, s, pace);
  put(body, ");\n");
}

static void emit_stage(emitter *e, text *body, const stage *s, prefetch_plan *plan) {
  const op *o = s->ops;
  if (s->kind == STAGE_FUSED) {
    emit_fused_stage(e, body, s, plan);
  } else if (s->kind == STAGE_DENSE) {
    emit_dense_stage(e, body, o);
  } else if (s->kind == STAGE_GEMM) {
    emit_gemm_stage(e, body, o);
  } else if (o->kind == OP_WHEN) {
    put(body, "    if (tg_list_begin(%s_, block) < tg_list_begin(%s_, block + 1)) {\n", o->map->name, o->map->name);
  } else if (o->kind == OP_EACH) {
    const char *list = o->map->name;
    put(body, "    for (int64_t layer = tg_list_begin(%s_, block); layer < tg_list_begin(%s_, block + 1); layer++) {\n",
        list, list);
    const char *layer =
        o->backwards ? printed(e->c, "(%s_->first[block] + %s_->first[block + 1] - 1 - layer)", list, list) : "layer";
    put(body, "    TG_UNUSED const int32_t *const entry = %s_->entries + %s * %d;\n", list, layer,
        o->map->size * e->target->machine.lanes);
  } else if (o->kind == OP_END) {
    put(body, "    }\n");
  } else if (o->kind == OP_GATHER && e->borrowed[o->out.tensor->id]) {
    emit_borrowing(e, body, o);
  } else {
    emit_transfer(e, body, s, plan);
  }
}

static void put_argument(const emitter *e, text *out, const kernel *k, const tensor *t) {
  const char *constness = kernel_changes(k, t) ? "" : "const ";
  put(out, "    TG_UNUSED ");
  if (t->storage == STORAGE_BATCHED) {
    put(out, "%stg_vector *const %s_ = (tg_vector *)arguments[%d] + block * %d;\n", constness, t->name, t->id, t->size);
  } else if (t->storage == STORAGE_MAP) {
    put(out, "const int32_t *const %s_ = (int32_t *)arguments[%d] + block * %d;\n", t->name, t->id,
        t->size * e->target->machine.lanes);
  } else {
    put(out, "%s%s *const %s_ = arguments[%d];\n", constness, t->storage == STORAGE_LIST ? "tg_list" : "tg_real",
        t->name, t->id);
  }
}

void emit_cpu_kernel(emitter *e, const kernel *k) {
  const int64_t scratch_bytes = (int64_t)k->scratch * e->target->machine.lanes * e->target->machine.real_bytes;
  if (scratch_bytes > MAX_SCRATCH_BYTES) {
    refuse(e->c, k->where, "the temporaries of '%s' take %lld kB of stack, and the limit is %d; split the kernel",
           k->name, (long long)scratch_bytes / 1024, MAX_SCRATCH_BYTES / 1024);
  }
  e->borrowed = NEW(e->c, bool, k->tensors.count);
  for (int i = 0; i < k->stages.count; i++) {
    if (can_borrow(e, k, i)) e->borrowed[k->stages.at[i].ops->out.tensor->id] = true;
  }
  prefetch_plan plan = plan_prefetch(e, k);
  text body = text_new(e->c);
  for (int i = 0; i < k->stages.count; i++) emit_stage(e, &body, &k->stages.at[i], &plan);

  text *out = e->out;
  put(out, "static void tg_run_%s(void *const *arguments, int64_t first, int64_t end) {\n", k->name);
  if (k->machine.kind == MACHINE_LIBRARY) put(out, "  tg_prepare_once();\n");
  if (k->scratch > 0) put(out, "  tg_vector scratch[%d];\n", k->scratch);
  if (plan.most_in_a_call > 0) emit_queue_declaration(out, &plan);
  put(out, "  for (int64_t block = first; block < end; block++) {\n");
  for (int i = 0; i < k->argument_count; i++) put_argument(e, out, k, k->tensors.at[i]);
  if (plan.most_in_a_call > 0) emit_queue_filling(e, out, k);
  put(out, "%s  }\n}\n\n", body.data);
}
