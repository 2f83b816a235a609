#include "ir/print.h"

static void print_name(text *out, const tensor *t) {
  put(out, "%s", t->name != NULL ? t->name : "constant");
  if (t->storage == STORAGE_TEMPORARY) put(out, ".%d", t->id);
}

static void print_view(text *out, const op *o, const view *v) {
  const tensor *t = v->tensor;
  if (view_is_constant(v) && t->rank == 0) {
    put(out, "%s", number_text(out->owner, t->values[0]));
    return;
  }
  print_name(out, t);
  const int shown = t->rank - (op_computes(o) ? 0 : o->pool->rank);
  for (int d = 0; d < shown; d++) {
    put(out, d == 0 ? "[" : ", ");
    if (v->index[d] == NO_INDEX || v->start[d] != 0) put(out, v->index[d] == NO_INDEX ? "%d" : "%d+", v->start[d]);
    if (v->index[d] != NO_INDEX) put(out, "%s", o->space->name[v->index[d]]);
  }
  if (shown > 0) put(out, "]");
}

static void print_record(text *out, const op *o) { put(out, "%s(%s[%d])", o->pool->name, o->map->name, o->entry); }

static void print_value(text *out, const op *o) {
  const bool product = o->kind == OP_PRODUCT;
  const bool scaled = product && (o->scale != 1 || o->inputs == 0);
  if (scaled) put(out, "%s", number_text(out->owner, o->scale));
  if (!product) put(out, "%s%s(", o->kind == OP_REDUCE ? "reduce " : "", o->function->name);
  for (int i = 0; i < o->inputs; i++) {
    if (i > 0 || scaled) put(out, product ? " * " : ", ");
    print_view(out, o, &o->in[i]);
  }
  if (!product) put(out, ")");
}

static void print_op(text *out, const op *o) {
  const char *assign = o->accumulate ? " += " : " = ";
  switch (o->kind) {
  case OP_WHEN: put(out, "when %s", (o->map != NULL ? o->map : o->in->tensor)->name); break;
  case OP_EACH: put(out, "each %s%s", o->map->name, o->backwards ? " backwards" : ""); break;
  case OP_END: put(out, "end"); break;
  case OP_SCATTER:
    print_record(out, o);
    put(out, "%s", op_scatters_extreme(o) ? printed(out->owner, " %s= ", o->function->name) : assign);
    print_view(out, o, o->in);
    break;
  default:
    print_view(out, o, &o->out);
    put(out, "%s", assign);
    if (o->kind == OP_GATHER) {
      print_record(out, o);
    } else {
      print_value(out, o);
    }
  }
}

/* A product of two is a GEMM, C[batch, m, n] += A[batch, m, k] * B[batch, k, n]. */
static void print_gemm_sizes(text *out, const op *o) {
  if (o->kind != OP_PRODUCT || o->inputs != 2) return;
  const index_set a = view_indices(&o->in[0]);
  const index_set b = view_indices(&o->in[1]);
  const index_set c = view_indices(&o->out);
  put(out, "    # gemm m=%lld n=%lld k=%lld batch=%lld", (long long)index_volume(o->space, c & a & ~b),
      (long long)index_volume(o->space, c & ~a), (long long)index_volume(o->space, op_summed(o)),
      (long long)index_volume(o->space, c & a & b));
}

static void print_ops(text *out, const op *ops, int count, int indent) {
  for (int i = 0; i < count; i++) {
    put(out, "%*s", indent, "");
    print_op(out, &ops[i]);
    print_gemm_sizes(out, &ops[i]);
    put(out, "\n");
  }
}

static void print_step(text *out, const stage *s, int number) {
  static const char *const names[] = {"", "load", "store", "negate", "add", "subtract", "multiply", "multiply-add"};
  const step *st = &s->steps.at[number];
  put(out, "      %%%d = %s", number, st->kind == STEP_FUNCTION ? st->function->name : names[st->kind]);
  if (st->kind == STEP_NUMBER) put(out, "%s", number_text(out->owner, st->number));
  if (st->kind == STEP_LOAD || st->kind == STEP_STORE) {
    const stream *from = &s->streams.at[st->at.stream];
    put(out, " ");
    print_name(out, from->tensor);
    put(out, "+%d", from->base + st->at.offset);
    if (st->at.column != NO_COLUMN) put(out, "+table%d", st->at.column);
  }
  for (int i = 0; i < 3 && st->operand[i] >= 0; i++) put(out, " %%%d", st->operand[i]);
  put(out, "\n");
}

static const char *stage_word(const stage *s) {
  if (s->kind == STAGE_DENSE) return "dense";
  return s->kind == STAGE_GEMM ? "library" : "stage";
}

static void print_stage(text *out, const stage *s) {
  if (s->barrier_before) put(out, "  barrier\n");
  if (s->kind == STAGE_OTHER) {
    print_ops(out, s->ops, 1, 2);
    return;
  }
  put(out, "  %s", stage_word(s));
  for (int l = s->loops - 1; l >= 0; l--) put(out, " %s<%d", s->ops->space->name[s->bindings->index[l]], s->extent[l]);
  if (s->steps.count > 0) put(out, "    # %lld instructions", (long long)stage_instructions(s));
  if (s->copies > 1) put(out, ", the first of %d teams of %d threads", s->copies, s->team);
  put(out, "\n");
  print_ops(out, s->ops, s->op_count, 4);
  for (int i = 0; i < s->steps.count; i++) print_step(out, s, i);
}

static void print_tensor(text *out, const tensor *t) {
  put(out, "  %s ", storage_name(t->storage));
  print_name(out, t);
  for (int d = 0; d < t->rank; d++) put(out, "%s%d%s", d == 0 ? "[" : ", ", t->extent[d], d + 1 == t->rank ? "]" : "");
  int nonzeros = 0;
  for (int i = 0; t->nonzero != NULL && i < t->size; i++) nonzeros += t->nonzero[i];
  if (t->nonzero != NULL && nonzeros < t->size) put(out, " with %d nonzeros", nonzeros);
  if (t->offset >= 0) put(out, " at %d", t->offset);
  put(out, "\n");
}

void print_kernel(text *out, const kernel *k) {
  put(out, "kernel %s\n", k->name);
  for (int i = 0; i < k->descriptors.count; i++) {
    const descriptor *d = &k->descriptors.at[i];
    put(out, "  %s %s%s%s\n", mode_name(d->mode), d->data->name, d->map ? " via " : "", d->map ? d->map->name : "");
  }
  for (int i = 0; i < k->tensors.count; i++) print_tensor(out, k->tensors.at[i]);
  if (k->scratch > 0) put(out, "  scratch %d\n", k->scratch);
  if (k->stages.count == 0) print_ops(out, k->ops.at, k->ops.count, 2);
  for (int i = 0; i < k->stages.count; i++) print_stage(out, &k->stages.at[i]);
}
