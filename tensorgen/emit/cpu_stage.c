/* A stage on a CPU. A fused stage's innermost loop is a function, and its other loops stand around the call. */
#include "emit/emitter.h"

static void put_parameter(text *out, const tensor *t, bool written, int number) {
  put(out, "%s%s *restrict p%d", written ? "" : "const ", is_uniform(t) ? "tg_real" : "tg_vector", number);
}

/* All that follows the function's name. */
static const char *fused_text(const emitter *e, const stage *s, int pace) {
  text out = text_new(e->c);
  put(&out, "(tg_index count");
  for (int i = 0; i < s->streams.count; i++) {
    put(&out, ", ");
    put_parameter(&out, s->streams.at[i].tensor, s->streams.at[i].written, i);
  }
  if (s->columns.count > 0) put(&out, ", const int32_t *restrict table");
  if (pace > 0) put(&out, ", const uintptr_t *restrict ahead");
  put(&out, ") {\n  for (tg_index i = 0; i < count; i++) {\n");
  put_iteration(e, &out, s, pace, NULL);
  put(&out, "  }\n}\n");
  return out.data;
}

void emit_fused_stage(emitter *e, text *body, const stage *s, prefetch_plan *plan) {
  const int count = s->loops > 0 ? s->extent[0] : 1;
  const char *key = fused_text(e, s, 0);
  /* At the pace of a much shorter loop it would ask for more lines than the queue holds, so it shares no function. */
  if ((int64_t)prefetch_pace(e, plan, s, key) * count > plan->room) key = printed(e->c, "%d %s", count, key);
  const int pace = prefetch_pace(e, plan, s, key);
  const char *name = define_function(e, key, fused_text(e, s, pace), pace);

  put(body, "    ");
  for (int l = s->loops - 1; l > 0; l--) put(body, "for (tg_index i%d = 0; i%d < %d; i%d++) ", l, l, s->extent[l], l);
  put(body, "%s(%d", name, count);
  for (int i = 0; i < s->streams.count; i++) {
    const stream *p = &s->streams.at[i];
    put(body, ", %s", cpu_pointer(e, p->tensor, p->base));
    for (int l = 1; l < s->loops; l++) put(body, " + %d * i%d", p->step[l], l);
  }
  if (s->columns.count > 0) put(body, ", %s", define_stage_table(e, s));
  put_queue_take(e, body, plan, s, pace);
  put(body, ");\n");
}

static const char *dense_text(const emitter *e, const op *o) {
  const index_set kept = view_indices(&o->out);
  const char *result = dense_entry(e, o, 0);
  text out = text_new(e->c);
  for (int i = 0; i <= o->inputs; i++) {
    put(&out, i == 0 ? "(" : ", ");
    put_parameter(&out, op_view(o, i)->tensor, i == 0, i);
  }
  put(&out, ") {\n");
  if (!o->accumulate && o->kind != OP_FUNCTION) {
    put_dense_loops(&out, o, kept);
    put(&out, "      %s = %s;\n", result, dense_start(o));
  }
  /* An index of the result is innermost, so that successive additions do not wait for each other. */
  const int last = o->out.tensor->rank > 0 ? o->out.index[o->out.tensor->rank - 1] : NO_INDEX;
  const index_set inner = last == NO_INDEX ? 0 : index_bit(last);
  put_dense_loops(&out, o, kept & ~inner);
  put_dense_loops(&out, o, op_summed(o));
  put_dense_loops(&out, o, inner);
  put(&out, "      %s = %s;\n}\n", result, dense_value(e, o, result));
  return out.data;
}

void emit_dense_stage(emitter *e, text *body, const op *o) {
  const char *rest = dense_text(e, o);
  put(body, "    %s", define_function(e, rest, rest, 0));
  for (int i = 0; i <= o->inputs; i++) {
    put(body, "%s%s", i == 0 ? "(" : ", ", cpu_pointer(e, op_view(o, i)->tensor, view_origin(op_view(o, i))));
  }
  put(body, ");\n");
}
