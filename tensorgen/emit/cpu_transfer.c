/* A gather or a scatter on a CPU, by the functions of vector_records.h. */
#include "emit/emitter.h"

/* A whole block of an interleaved pool needs no copy, if neither it nor its temporary is written during its use. */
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

bool *find_borrowed(const emitter *e, const kernel *k) {
  bool *borrowed = NEW(e->c, bool, k->tensors.count);
  for (int i = 0; i < k->stages.count; i++) {
    if (can_borrow(e, k, i)) borrowed[k->stages.at[i].ops->out.tensor->id] = true;
  }
  return borrowed;
}

/* The block's record numbers: a map's, or those of a list's current layer. */
static const char *entry_pointer(const emitter *e, const op *o) {
  const int offset = o->entry * e->target->machine.lanes;
  if (o->map->storage == STORAGE_LIST) return printed(e->c, "entry + %d", offset);
  return printed(e->c, "%s_ + %d", o->map->name, offset);
}

/* All that follows the function's name. */
static const char *transfer_text(const emitter *e, const op *o, int pace) {
  const bool gather = o->kind == OP_GATHER;
  const bool blocks = o->pool->interleaved && e->target->machine.lanes > 1;
  const char *scatter = o->accumulate ? "scatter_add" : "scatter";
  const char *lanes = gather ? "tg_vector *restrict lanes" : "const tg_vector *restrict lanes";
  const char *pool = gather ? "const tg_real *pool" : "tg_real *pool";
  const char *ahead = pace > 0 ? ", const uintptr_t *ahead" : "";
  const char *callee = printed(e->c, "tg_%s%s", gather ? "gather" : scatter, blocks ? "_block" : "");
  return printed(e->c, "(%s, %s, const int32_t *entry%s) {\n  %s(lanes, pool, entry, %d, %d, %s, %d);\n}\n", lanes,
                 pool, ahead, callee, o->pool->size, target_record_stride(e->target, o->pool),
                 pace > 0 ? "ahead" : "NULL", pace);
}

/* By extremes.h, which asks for no cache lines. */
static void emit_extreme(emitter *e, text *body, const op *o) {
  const int lanes = e->target->machine.lanes;
  put(body, "    tg_scatter_keep(TG_%s, (const tg_real *)(%s), %d, %s_, %d, %s, %d, %d);\n", extreme_word(o),
      cpu_pointer(e, o->in->tensor, view_origin(o->in)), lanes, o->pool->name, o->pool->interleaved ? lanes : 1,
      entry_pointer(e, o), o->pool->size, target_record_stride(e->target, o->pool));
}

void emit_cpu_transfer(emitter *e, text *body, const stage *s, prefetch_plan *plan) {
  const op *o = s->ops;
  if (op_scatters_extreme(o)) {
    emit_extreme(e, body, o);
    return;
  }
  if (is_borrowing(e, o)) {
    put(body, "    const tg_vector *const borrowed%d = tg_borrow_block(scratch + %d, %s_, %s, %d);\n",
        o->out.tensor->id, o->out.tensor->offset, o->pool->name, entry_pointer(e, o), o->pool->size);
    return;
  }
  /* A list's rounds have a pace of their own. */
  const char *key = printed(e->c, "%s %s", storage_name(o->map->storage), transfer_text(e, o, 0));
  const int pace = prefetch_pace(e, plan, s, key);
  const view *record = o->kind == OP_GATHER ? &o->out : o->in;
  put(body, "    %s(%s, %s_, %s", define_function(e, key, transfer_text(e, o, pace), pace),
      cpu_pointer(e, record->tensor, view_origin(record)), o->pool->name, entry_pointer(e, o));
  put_queue_take(e, body, plan, s, pace);
  put(body, ");\n");
}
