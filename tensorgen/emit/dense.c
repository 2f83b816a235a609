/* The pieces of a dense stage's plain loops, which are the same for every back end. */
#include "emit/emitter.h"

/* Variables are numbered among the operation's own indices, so that like operations become the same text. */
int dense_variable(const op *o, int index) { return __builtin_popcount(op_indices(o) & (index_bit(index) - 1)); }

const char *dense_address(const emitter *e, const op *o, const view *v, index_set moving) {
  text out = text_new(e->c);
  put(&out, "0");
  int indices[MAX_INDICES];
  const int count = index_list(view_indices(v) & moving, indices);
  for (int i = 0; i < count; i++) put(&out, " + %d * i%d", view_step(v, indices[i]), dense_variable(o, indices[i]));
  return out.data;
}

const char *dense_entry(const emitter *e, const op *o, int pointer) {
  const view *v = op_view(o, pointer);
  return entry_text(e, v->tensor, pointer, dense_address(e, o, v, view_indices(v)));
}

void put_dense_loops(text *out, const op *o, index_set set) {
  int indices[MAX_INDICES];
  const int count = index_list(set, indices);
  for (int i = 0; i < count; i++) {
    const int v = dense_variable(o, indices[i]);
    put(out, "    for (tg_index i%d = 0; i%d < %d; i%d++)\n", v, v, o->space->extent[indices[i]], v);
  }
}

const char *dense_start(const op *o) {
  if (o->kind != OP_REDUCE) return "tg_splat(0)";
  return o->function == function_named("max") ? "tg_splat(-INFINITY)" : "tg_splat(INFINITY)";
}

const char *dense_value(const emitter *e, const op *o, const char *so_far) {
  const char *a = o->inputs > 0 ? dense_entry(e, o, 1) : "tg_splat(1)";
  const char *b = o->inputs > 1 ? dense_entry(e, o, 2) : NULL;
  if (o->kind == OP_REDUCE) return printed(e->c, "tg_%s(%s, %s)", o->function->name, so_far, a);
  if (o->kind == OP_FUNCTION) return printed(e->c, "tg_%s(%s%s%s)", o->function->name, a, b ? ", " : "", b ? b : "");
  if (o->scale != 1) a = printed(e->c, "tg_splat(%s) * %s", real_literal(e, o->where, o->scale), a);
  return b != NULL ? printed(e->c, "tg_multiply_add(%s, %s, %s)", a, b, so_far) : printed(e->c, "%s + %s", so_far, a);
}
