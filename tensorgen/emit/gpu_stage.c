/* A stage on a GPU: a function that each thread of the block calls. A thread takes one lane of one iteration at a
 * time, lanes fastest, so that a warp reads whole sectors of device memory. A temporary in shared memory is passed as
 * an offset, which tells the compiler where it is. */
#include "emit/emitter.h"

static bool in_shared(const emitter *e, const tensor *t) {
  return t->storage == STORAGE_TEMPORARY && e->target->machine.kind == MACHINE_GPU;
}

static const char *argument_for(emitter *e, const tensor *t, int address) {
  if (t->storage == STORAGE_CONSTANT) return printed(e->c, "%s + %d", define_constant(e, t), address);
  if (t->storage == STORAGE_SHARED) return printed(e->c, "tg_reals(%d) + %d", t->id, address);
  const int lanes = e->target->machine.lanes;
  if (t->storage != STORAGE_TEMPORARY) return printed(e->c, "tg_reals(%d) + %d", t->id, address * lanes);
  return printed(e->c, "scratch + %d", (t->offset + address) * lanes);
}

static void put_parameter(const emitter *e, text *out, const tensor *t, bool written, int number) {
  put(out, ", %s%sat%d", in_shared(e, t) || written ? "" : "const ", in_shared(e, t) ? "int " : "tg_real *", number);
}

/* `moved` is in entries. */
static void put_pointer(const emitter *e, text *out, const tensor *t, bool written, int number, const char *moved) {
  put(out, "    %stg_real *const p%d = ", written ? "" : "const ", number);
  put(out, in_shared(e, t) ? "tg_shared_reals() + at%d" : "TG_GLOBAL(at%d)", number);
  put(out, is_uniform(t) ? " + %s;\n" : " + lane + (%s) * TG_LANES;\n", moved);
}

static void put_item_loop(text *out) {
  put(out, ") {\n  TG_ONE_AT_A_TIME for (unsigned item = thread; item < items; item += TG_THREADS) {\n");
  put(out,
      "    TG_UNUSED const tg_index lane = (tg_index)(item %% TG_LANES), iteration = (tg_index)(item / TG_LANES);\n");
}

static void put_call(emitter *e, text *body, const stage *s, const char *rest) {
  put(body, "  %s(tg_thread(%d), %lld", define_function(e, rest, rest, 0), s->first_thread,
      (long long)stage_work_items(s) * e->target->machine.lanes);
}

static void emit_fused(emitter *e, text *body, const stage *s) {
  text out = text_new(e->c);
  put(&out, "(unsigned thread, unsigned items");
  for (int i = 0; i < s->streams.count; i++)
    put_parameter(e, &out, s->streams.at[i].tensor, s->streams.at[i].written, i);
  if (s->columns.count > 0) put(&out, ", const int32_t *table");
  put_item_loop(&out);
  put(&out,
      s->loops > 1 ? "    TG_UNUSED const tg_index i = iteration %% %d;\n"
                   : "    TG_UNUSED const tg_index i = iteration;\n",
      s->extent[0]);
  for (int l = 1, inner = s->extent[0]; l < s->loops; inner *= s->extent[l++]) {
    put(&out, "    const tg_index i%d = iteration / %d", l, inner);
    put(&out, l + 1 < s->loops ? " %% %d;\n" : ";\n", s->extent[l]);
  }
  for (int i = 0; i < s->streams.count; i++) {
    const stream *p = &s->streams.at[i];
    const char *moved = "0";
    for (int l = 1; l < s->loops; l++) moved = printed(e->c, "%s + %d * i%d", moved, p->step[l], l);
    put_pointer(e, &out, p->tensor, p->written, i, moved);
  }
  put_iteration(e, &out, s, 0);
  put(&out, "  }\n}\n");

  put_call(e, body, s, out.data);
  for (int i = 0; i < s->streams.count; i++)
    put(body, ", %s", argument_for(e, s->streams.at[i].tensor, s->streams.at[i].base));
  if (s->columns.count > 0) put(body, ", %s", define_stage_table(e, s));
  put(body, ");\n");
}

/* An iteration is one entry of the result. */
static void emit_dense(emitter *e, text *body, const stage *s) {
  const op *o = s->ops;
  text out = text_new(e->c);
  put(&out, "(unsigned thread, unsigned items");
  for (int i = 0; i <= o->inputs; i++) put_parameter(e, &out, op_view(o, i)->tensor, i == 0, i);
  put_item_loop(&out);
  int indices[MAX_INDICES], inner = 1;
  for (int i = index_list(view_indices(&o->out), indices) - 1; i >= 0; inner *= o->space->extent[indices[i--]]) {
    put(&out, "    const tg_index i%d = iteration / %d %% %d;\n", dense_variable(o, indices[i]), inner,
        o->space->extent[indices[i]]);
  }
  for (int i = 0; i <= o->inputs; i++) put_pointer(e, &out, op_view(o, i)->tensor, i == 0, i, "0");
  put(&out, "    tg_real result = %s;\n", o->accumulate ? dense_entry(e, o, 0) : dense_start(o));
  put_dense_loops(&out, o, op_summed(o));
  put(&out, "      result = %s;\n    %s = result;\n  }\n}\n", dense_value(e, o, "result"), dense_entry(e, o, 0));

  put_call(e, body, s, out.data);
  for (int i = 0; i <= o->inputs; i++)
    put(body, ", %s", argument_for(e, op_view(o, i)->tensor, view_origin(op_view(o, i))));
  put(body, ");\n");
}

/* Where entry n of a record lies in its temporary, whose extents may be padded. */
static const char *embedded_address(const emitter *e, const tensor *pool, const tensor *temporary) {
  const char *address = "n";
  for (int d = 0, leading = temporary->rank - pool->rank; d + 1 < pool->rank; d++) {
    const int gap =
        tensor_stride(temporary, leading + d) - tensor_stride(temporary, leading + d + 1) * pool->extent[d + 1];
    if (gap != 0) address = printed(e->c, "%s + n / %d * %d", address, tensor_stride(pool, d), gap);
  }
  return address;
}

static void emit_transfer(emitter *e, text *body, const kernel *k, const stage *s) {
  const op *o = s->ops;
  const bool gather = o->kind == OP_GATHER;
  const view *record = gather ? &o->out : o->in;
  text out = text_new(e->c);
  put(&out, "(unsigned thread, unsigned items");
  put_parameter(e, &out, record->tensor, gather, 0);
  put(&out, ", %stg_real *pool, const int32_t *entry) {\n", gather ? "const " : "");
  put(&out, "  for (unsigned item = thread; item < items; item += TG_THREADS) {\n");
  const bool interleaved = o->pool->interleaved;
  put(&out, "    const tg_index lane = %s, n = %s;\n    if (n >= %d) continue;\n",
      interleaved ? "(tg_index)(item % TG_LANES)" : "tg_record_lane(item)",
      interleaved ? "(tg_index)(item / TG_LANES)" : "tg_record_entry(item)", o->pool->size);
  put_pointer(e, &out, record->tensor, gather, 0, embedded_address(e, o->pool, record->tensor));
  put(&out, "    const int64_t number = TG_GLOBAL(entry)[lane], at = ");
  put(&out, interleaved ? "(number / TG_LANES * %d + n) * TG_LANES + number %% TG_LANES;\n" : "number * %d + n;\n",
      target_record_stride(e->target, o->pool));
  const bool atomic = kernel_descriptor(k, o->pool, o->map)->mode == MODE_INCREMENT;
  if (gather) {
    put(&out, "    *p0 = number < 0 ? 0 : TG_GLOBAL(pool)[at];\n");
  } else if (atomic) {
    put(&out, "    if (number >= 0) atomicAdd(TG_GLOBAL(pool) + at, *p0);\n");
  } else {
    put(&out, "    if (number >= 0) TG_GLOBAL(pool)[at] %s *p0;\n", o->accumulate ? "+=" : "=");
  }
  put(&out, "  }\n}\n");

  put_call(e, body, s, out.data);
  put(body, ", %s, tg_reals(%d), tg_entries(%d) + ", argument_for(e, record->tensor, view_origin(record)), o->pool->id,
      o->map->id);
  const char *layer = o->backwards ? printed(e->c, "(tg_layers(%d) - 1 - layer)", o->map->id) : "layer";
  if (o->map->storage == STORAGE_LIST) put(body, "%s * %d + ", layer, o->map->size * e->target->machine.lanes);
  put(body, "%d);\n", o->entry * e->target->machine.lanes);
}

void emit_gpu_stage(emitter *e, text *body, const kernel *k, const stage *s) {
  if (s->kind == STAGE_FUSED) emit_fused(e, body, s);
  if (s->kind == STAGE_DENSE) emit_dense(e, body, s);
  if (s->kind == STAGE_OTHER) emit_transfer(e, body, k, s);
}
