/* A fused stage: its innermost loop is a function, and the others stand around the call. */
#include "emit/emitter.h"

#include <math.h>

static void put_location(text *out, const stage *s, location at) {
  put(out, "p%d[", at.stream);
  if (s->streams.at[at.stream].step[0] != 0) put(out, "%d * i + ", s->streams.at[at.stream].step[0]);
  if (at.column != NO_COLUMN) put(out, "row%d + ", at.column);
  put(out, "%d]", at.offset);
}

static void put_step(const emitter *e, text *out, const stage *s, int number) {
  const step *st = &s->steps.at[number];
  const int a = st->operand[0], b = st->operand[1];
  put(out, st->kind == STEP_STORE ? "    " : "    const tg_vector v%d = ", number);
  switch (st->kind) {
  case STEP_NUMBER: put(out, "tg_splat(%s)", real_literal(e, s->ops->where, st->number)); break;
  case STEP_LOAD:
    put(out, is_uniform(s->streams.at[st->at.stream].tensor) ? "tg_splat(" : "(");
    put_location(out, s, st->at);
    put(out, ")");
    break;
  case STEP_STORE:
    put_location(out, s, st->at);
    put(out, " = v%d", a);
    break;
  case STEP_NEGATE: put(out, "-v%d", a); break;
  case STEP_ADD: put(out, "v%d + v%d", a, b); break;
  case STEP_SUBTRACT: put(out, "v%d - v%d", a, b); break;
  case STEP_MULTIPLY: put(out, "v%d * v%d", a, b); break;
  case STEP_MULTIPLY_ADD: put(out, "tg_multiply_add(v%d, v%d, v%d)", a, b, st->operand[2]); break;
  case STEP_FUNCTION: put(out, b < 0 ? "tg_%s(v%d)" : "tg_%s(v%d, v%d)", st->function->name, a, b); break;
  }
  put(out, ";\n");
}

/* All that follows the function's name. Prefetches are spread evenly over the body. */
static const char *function_text(const emitter *e, const stage *s, int prefetches) {
  text out = text_new(e->c);
  put(&out, "(ptrdiff_t count");
  for (int i = 0; i < s->streams.count; i++) {
    const stream *p = &s->streams.at[i];
    put(&out, ", %s%s *restrict p%d", p->written ? "" : "const ", is_uniform(p->tensor) ? "tg_real" : "tg_vector", i);
  }
  if (s->columns.count > 0) put(&out, ", const int32_t *restrict table");
  if (prefetches > 0) put(&out, ", const uintptr_t *restrict ahead");
  put(&out, ") {\n  for (ptrdiff_t i = 0; i < count; i++) {\n");
  for (int i = 0; i < s->columns.count; i++) {
    put(&out, "    const ptrdiff_t row%d = table[%d * i + %d];\n", i, s->columns.count, i);
  }
  for (int i = 0, asked = 0; i < s->steps.count; i++) {
    put_step(e, &out, s, i);
    for (; asked < prefetches && (int64_t)asked * s->steps.count < (int64_t)(i + 1) * prefetches; asked++) {
      put(&out, "    tg_prefetch(ahead[%d * i + %d]);\n", prefetches, asked);
    }
  }
  put(&out, "  }\n}\n");
  return out.data;
}

const definition *find_fused_stage(emitter *e, const stage *s) { return find_definition(e, function_text(e, s, 0)); }

static const char *define_table(emitter *e, const stage *s) {
  text values = text_new(e->c);
  for (int row = 0; row < s->extent[0]; row++) {
    for (int i = 0; i < s->columns.count; i++) put(&values, "%d, ", s->columns.at[i][row]);
  }
  return define_array(e, "int32_t", values.data, s->extent[0] * s->columns.count);
}

void emit_fused_stage(emitter *e, text *body, const stage *s, prefetch_plan *plan) {
  const definition *known = find_fused_stage(e, s);
  int prefetches = known != NULL ? known->prefetches : 0;
  if (known == NULL && plan->instructions_per_line > 0) {
    const double instructions = (double)stage_instructions(s) / (double)stage_iterations(s);
    prefetches = (int)lround(instructions / plan->instructions_per_line);
  }
  const char *name = define_function(e, function_text(e, s, 0), function_text(e, s, prefetches), prefetches);
  const int count = s->loops > 0 ? s->extent[0] : 1;

  put(body, "    ");
  for (int l = s->loops - 1; l > 0; l--) put(body, "for (ptrdiff_t i%d = 0; i%d < %d; i%d++) ", l, l, s->extent[l], l);
  put(body, "%s(%d", name, count);
  for (int i = 0; i < s->streams.count; i++) {
    const stream *p = &s->streams.at[i];
    put(body, ", %s", pointer_to(e, p->tensor, p->base));
    for (int l = 1; l < s->loops; l++) put(body, " + %d * i%d", p->step[l], l);
  }
  if (s->columns.count > 0) put(body, ", %s", define_table(e, s));
  const int64_t lines = (int64_t)prefetches * count;
  if (lines > 0) put(body, ", tg_queue_take(&queue, %lld)", (long long)lines);
  if (lines > plan->most_in_a_call) plan->most_in_a_call = lines;
  put(body, ");\n");
}
