/* A dense stage: one operation as plain loops. */
#include "emit/emitter.h"

/* Loop variables are numbered by first use, so that like operations become the same text. */
typedef struct nest {
  const op *o;
  int variable[MAX_INDICES];
} nest;

static const char *entry(const emitter *e, const nest *n, const view *v, int pointer) {
  text out = text_new(e->c);
  put(&out, is_uniform(v->tensor) ? "tg_splat(p%d[0" : "p%d[0", pointer);
  int indices[MAX_INDICES];
  const int count = index_list(view_indices(v), indices);
  for (int i = 0; i < count; i++) put(&out, " + %d * i%d", view_step(v, indices[i]), n->variable[indices[i]]);
  put(&out, is_uniform(v->tensor) ? "])" : "]");
  return out.data;
}

static void put_loops(text *out, const nest *n, index_set set) {
  int indices[MAX_INDICES];
  const int count = index_list(set, indices);
  for (int i = 0; i < count; i++) {
    const int v = n->variable[indices[i]];
    put(out, "  for (ptrdiff_t i%d = 0; i%d < %d; i%d++)\n", v, v, n->o->space->extent[indices[i]], v);
  }
}

static const char *value_text(const emitter *e, const nest *n, const char *result) {
  const op *o = n->o;
  const char *a = o->inputs > 0 ? entry(e, n, &o->in[0], 1) : "tg_splat(1)";
  const char *b = o->inputs > 1 ? entry(e, n, &o->in[1], 2) : NULL;
  if (o->kind == OP_REDUCE) return printed(e->c, "tg_%s(%s, %s)", o->function->name, result, a);
  if (o->kind == OP_FUNCTION) return printed(e->c, "tg_%s(%s%s%s)", o->function->name, a, b ? ", " : "", b ? b : "");
  if (o->scale != 1) a = printed(e->c, "tg_splat(%s) * %s", real_literal(e, o->where, o->scale), a);
  return b != NULL ? printed(e->c, "tg_multiply_add(%s, %s, %s)", a, b, result) : printed(e->c, "%s + %s", result, a);
}

static const char *function_text(const emitter *e, const op *o) {
  nest n = {.o = o};
  int indices[MAX_INDICES];
  const int count = index_list(op_indices(o), indices);
  for (int i = 0; i < count; i++) n.variable[indices[i]] = i;
  const index_set kept = view_indices(&o->out);
  const char *result = entry(e, &n, &o->out, 0);

  text out = text_new(e->c);
  put(&out, "(tg_vector *restrict p0");
  for (int i = 0; i < o->inputs; i++) {
    put(&out, ", const %s *restrict p%d", is_uniform(o->in[i].tensor) ? "tg_real" : "tg_vector", i + 1);
  }
  put(&out, ") {\n");
  if (!o->accumulate && o->kind != OP_FUNCTION) {
    const char *start = o->kind == OP_PRODUCT ? "0" : o->function == function_named("max") ? "-INFINITY" : "INFINITY";
    put_loops(&out, &n, kept);
    put(&out, "    %s = tg_splat(%s);\n", result, start);
  }
  /* An index of the result is innermost, so that successive additions do not wait for each other. */
  const int last = o->out.tensor->rank > 0 ? o->out.index[o->out.tensor->rank - 1] : NO_INDEX;
  const index_set inner = last == NO_INDEX ? 0 : index_bit(last);
  put_loops(&out, &n, kept & ~inner);
  put_loops(&out, &n, op_summed(o));
  put_loops(&out, &n, inner);
  put(&out, "    %s = %s;\n}\n", result, value_text(e, &n, result));
  return out.data;
}

void emit_dense_stage(emitter *e, text *body, const op *o) {
  const point origin = {{0}};
  const char *rest = function_text(e, o);
  put(body, "    %s(", define_function(e, rest, rest, 0));
  put(body, "%s", pointer_to(e, o->out.tensor, view_address(&o->out, &origin)));
  for (int i = 0; i < o->inputs; i++)
    put(body, ", %s", pointer_to(e, o->in[i].tensor, view_address(&o->in[i], &origin)));
  put(body, ");\n");
}
