/* A kernel's own function: the loop over blocks, which calls the stages. An argument's variable is its name and an
 * underscore, so it cannot be a word of C. */
#include "emit/emitter.h"

enum { MAX_SCRATCH_BYTES = 2 << 20 };

const char *cpu_pointer(emitter *e, const tensor *t, int offset) {
  if (t->storage == STORAGE_TEMPORARY && e->borrowed[t->id]) return printed(e->c, "borrowed%d + %d", t->id, offset);
  if (t->storage == STORAGE_TEMPORARY) return printed(e->c, "scratch + %d", t->offset + offset);
  if (t->storage == STORAGE_CONSTANT) return printed(e->c, "%s + %d", define_constant(e, t), offset);
  return printed(e->c, "%s_ + %d", t->name, offset);
}

static void emit_stage(emitter *e, text *body, const stage *s, prefetch_plan *plan) {
  const op *o = s->ops;
  if (s->kind == STAGE_FUSED) {
    emit_fused_stage(e, body, s, plan);
  } else if (s->kind == STAGE_DENSE) {
    emit_dense_stage(e, body, o);
  } else if (s->kind == STAGE_GEMM) {
    emit_gemm_stage(e, body, o);
  } else if (o->kind == OP_WHEN && op_marks_condition(o)) {
    put(body, "    if (tg_any(%s)) {\n", cpu_pointer(e, o->in->tensor, 0));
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
  } else {
    emit_cpu_transfer(e, body, s, plan);
  }
}

static const char *body_text(emitter *e, const kernel *k, prefetch_plan *plan) {
  text body = text_new(e->c);
  for (const stage *s = k->stages.at; s < k->stages.at + k->stages.count; s++) {
    put_extra_prefetches(e, &body, plan, s);
    emit_stage(e, &body, s, plan);
  }
  return body.data;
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

static bool has_streaming_stores(const emitter *e, const kernel *k) {
  for (int i = 0; i < k->argument_count; i++) {
    if (bypasses_cache(e, k->tensors.at[i]) && kernel_changes(k, k->tensors.at[i])) return true;
  }
  return false;
}

void emit_cpu_kernel(emitter *e, const kernel *k) {
  const int64_t scratch_bytes = (int64_t)k->scratch * e->target->machine.lanes * e->target->machine.real_bytes;
  if (scratch_bytes > MAX_SCRATCH_BYTES) {
    refuse(e->c, k->where, "the temporaries of '%s' take %lld kB of stack, and the limit is %d; split the kernel",
           k->name, (long long)scratch_bytes / 1024, MAX_SCRATCH_BYTES / 1024);
  }
  e->borrowed = find_borrowed(e, k);
  prefetch_plan plan = plan_prefetch(e, k);
  const char *body = body_text(e, k, &plan);
  if (replan_prefetch(e, k, &plan)) body = body_text(e, k, &plan);

  text *out = e->out;
  put(out, "static void tg_run_%s(void *const *arguments, int64_t first, int64_t end) {\n", k->name);
  if (k->machine.kind == MACHINE_LIBRARY) put(out, "  tg_prepare_once();\n");
  if (k->scratch > 0) put(out, "  tg_vector scratch[%d];\n", k->scratch);
  if (plan.most_in_a_call > 0) emit_queue_declaration(out, &plan);
  put(out, "  for (int64_t block = first; block < end; block++) {\n");
  for (int i = 0; i < k->argument_count; i++) put_argument(e, out, k, k->tensors.at[i]);
  if (plan.most_in_a_call > 0) emit_queue_filling(e, out, k);
  put(out, "%s  }\n%s}\n\n", body, has_streaming_stores(e, k) ? "  tg_finish_streams();\n" : "");
}
