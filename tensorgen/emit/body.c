/* The text of a stage's arithmetic, which is the same for every back end. Pointer number n is called pn. */
#include "emit/emitter.h"

/* On a GPU, stores wait for each other, so that the loads between them can be issued together. */
enum { GPU_STORE_GROUP = 9 };

/* On a CPU, loads that are held for longer than this push other values out of the registers. */
enum { HOLD_STEPS = 30 };

/* A CPU's pointer is to whole vectors, and a GPU thread's is to its own lane. */
static const char *entry_text(const emitter *e, const tensor *t, int pointer, const char *address) {
  if (target_is_gpu(e->target) && !is_uniform(t)) return printed(e->c, "p%d[(%s) * TG_LANES]", pointer, address);
  return printed(e->c, is_uniform(t) ? "tg_splat(p%d[%s])" : "p%d[%s]", pointer, address);
}

static const char *location_text(const emitter *e, const stage *s, location at) {
  const stream *p = &s->streams.at[at.stream];
  const char *moving = p->step[0] != 0 ? printed(e->c, "%d * i + ", p->step[0]) : "";
  const char *row = at.column != NO_COLUMN ? printed(e->c, "row%d + ", at.column) : "";
  return entry_text(e, p->tensor, at.stream, printed(e->c, "%s%s%d", moving, row, at.offset));
}

bool load_moves(const stage *s, const step *load) {
  return s->loops == 0 || load->at.column != NO_COLUMN || s->streams.at[load->at.stream].step[0] != 0;
}

/* A CPU holds a load in a register if it has several uses, all of them soon. */
static bool is_held(const emitter *e, const stage *s, int number) {
  if (target_is_gpu(e->target) || !load_moves(s, &s->steps.at[number])) return false;
  int uses = 0;
  for (int later = number + 1; later < s->steps.count; later++) {
    const int *operand = s->steps.at[later].operand;
    if (operand[0] != number && operand[1] != number && operand[2] != number) continue;
    if (later - number > HOLD_STEPS) return false;
    uses++;
  }
  return uses > 1;
}

static void put_step(const emitter *e, text *out, const stage *s, int number) {
  const step *st = &s->steps.at[number];
  const int a = st->operand[0], b = st->operand[1];
  put(out, st->kind == STEP_STORE ? "    " : "    const tg_vector v%d = ", number);
  switch (st->kind) {
  case STEP_NUMBER: put(out, "tg_splat(%s)", real_literal(e, s->ops->where, st->number)); break;
  case STEP_LOAD: put(out, is_held(e, s, number) ? "tg_hold(%s)" : "%s", location_text(e, s, st->at)); break;
  case STEP_STORE: put(out, "%s = v%d", location_text(e, s, st->at), a); break;
  case STEP_NEGATE: put(out, "-v%d", a); break;
  case STEP_ADD: put(out, "v%d + v%d", a, b); break;
  case STEP_SUBTRACT: put(out, "v%d - v%d", a, b); break;
  case STEP_MULTIPLY: put(out, "v%d * v%d", a, b); break;
  case STEP_MULTIPLY_ADD: put(out, "tg_multiply_add(v%d, v%d, v%d)", a, b, st->operand[2]); break;
  case STEP_FUNCTION: put(out, b < 0 ? "tg_%s(v%d)" : "tg_%s(v%d, v%d)", st->function->name, a, b); break;
  }
  put(out, ";\n");
}

void put_iteration(const emitter *e, text *out, const stage *s, int prefetches) {
  for (int i = 0; i < s->columns.count; i++) {
    put(out, "    const tg_index row%d = table[%d * i + %d];\n", i, s->columns.count, i);
  }
  const int count = s->steps.count, group = target_is_gpu(e->target) ? GPU_STORE_GROUP : 1;
  int waiting[GPU_STORE_GROUP], stores = 0;
  for (int i = 0, asked = 0; i < count; i++) {
    if (s->steps.at[i].kind == STEP_STORE) waiting[stores++] = i;
    if (s->steps.at[i].kind != STEP_STORE) put_step(e, out, s, i);
    if (stores == group || i + 1 == count) {
      for (int n = 0; n < stores; n++) put_step(e, out, s, waiting[n]);
      stores = 0;
    }
    for (; (int64_t)asked * count < (int64_t)(i + 1) * prefetches; asked++) {
      put(out, "    tg_prefetch(ahead[%d * i + %d]);\n", prefetches, asked);
    }
  }
}

const char *define_stage_table(emitter *e, const stage *s) {
  text values = text_new(e->c);
  for (int row = 0; row < s->extent[0]; row++) {
    for (int i = 0; i < s->columns.count; i++) put(&values, "%d, ", s->columns.at[i][row]);
  }
  return define_array(e, "TG_CONSTANT int32_t", values.data, s->extent[0] * s->columns.count);
}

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
  const char *a = o->inputs > 0 ? dense_entry(e, o, 1) : "tg_splat(1)",
             *b = o->inputs > 1 ? dense_entry(e, o, 2) : NULL;
  if (o->kind == OP_REDUCE) return printed(e->c, "tg_%s(%s, %s)", o->function->name, so_far, a);
  if (o->kind == OP_FUNCTION) return printed(e->c, "tg_%s(%s%s%s)", o->function->name, a, b ? ", " : "", b ? b : "");
  if (o->scale != 1) a = printed(e->c, "tg_splat(%s) * %s", real_literal(e, o->where, o->scale), a);
  return b != NULL ? printed(e->c, "tg_multiply_add(%s, %s, %s)", a, b, so_far) : printed(e->c, "%s + %s", so_far, a);
}
