/* The text of a fused stage's arithmetic, which is the same for every back end. Pointer number n is called pn. */
#include "emit/emitter.h"

/* On a GPU, stores wait for each other, so that the loads between them can be issued together. */
enum { GPU_STORE_GROUP = 9 };

/* On a CPU, loads that are held for longer than this push other values out of the registers. */
enum { HOLD_STEPS = 30 };

/* A CPU's pointer is to whole vectors, and a GPU thread's is to its own lane. */
const char *entry_text(const emitter *e, const tensor *t, int pointer, const char *address) {
  if (target_is_gpu(e->target) && !is_uniform(t))
    return printed(e->c, "p%d[(%s) * %d]", pointer, address, gpu_entry_stride(e, t));
  return printed(e->c, is_uniform(t) ? "tg_splat(p%d[%s])" : "p%d[%s]", pointer, address);
}

bool bypasses_cache(const emitter *e, const tensor *t) {
  const machine *m = &e->target->machine;
  return t->storage == STORAGE_BATCHED && t->declared->is_tape && !target_is_gpu(e->target) &&
         m->lanes * m->real_bytes == CACHE_LINE;
}

static const char *location_text(const emitter *e, const stage *s, const step *st) {
  const location at = st->at;
  const stream *p = &s->streams.at[at.stream];
  const char *moving = p->step[0] != 0 ? printed(e->c, "%d * i + ", p->step[0]) : "";
  const char *row = at.column != NO_COLUMN ? printed(e->c, "row%d + ", at.column) : "";
  const char *address = printed(e->c, "%s%s%d", moving, row, at.offset);
  if (st->repeated && !target_is_gpu(e->target) && !is_uniform(p->tensor))
    return printed(e->c, "tg_afresh(p%d)[%s]", at.stream, address);
  return entry_text(e, p->tensor, at.stream, address);
}

bool load_moves(const stage *s, const step *load) {
  return s->loops == 0 || load->at.column != NO_COLUMN || s->streams.at[load->at.stream].step[0] != 0;
}

/* By step: whether it is a load that a CPU holds in a register, as it has several uses and all of them soon. */
static const bool *find_held(const emitter *e, const stage *s) {
  bool *held = NEW(e->c, bool, s->steps.count);
  bool *used = NEW(e->c, bool, s->steps.count);
  for (int i = 0; i < s->steps.count && !target_is_gpu(e->target); i++) {
    for (int n = 0; n < 3; n++) {
      const int value = s->steps.at[i].operand[n];
      if (value < 0 || s->steps.at[value].kind != STEP_LOAD) continue;
      held[value] = used[value] && i - value <= HOLD_STEPS && load_moves(s, &s->steps.at[value]);
      used[value] = true;
    }
  }
  return held;
}

static void put_step(const emitter *e, text *out, const stage *s, int number, bool held) {
  const step *st = &s->steps.at[number];
  const int a = st->operand[0], b = st->operand[1];
  put(out, st->kind == STEP_STORE ? "    " : "    const tg_vector v%d = ", number);
  switch (st->kind) {
  case STEP_NUMBER: put(out, "tg_splat(%s)", real_literal(e, s->ops->where, st->number)); break;
  case STEP_LOAD: put(out, held ? "tg_hold(%s)" : "%s", location_text(e, s, st)); break;
  case STEP_STORE:
    put(out, bypasses_cache(e, s->streams.at[st->at.stream].tensor) ? "tg_stream(&%s, v%d)" : "%s = v%d",
        location_text(e, s, st), a);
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

static bool is_loaded(const step *st, const bool *loaded) {
  return loaded != NULL && st->kind == STEP_LOAD && loaded[st->at.stream];
}

void put_loads(const emitter *e, text *out, const stage *s, const bool *loaded) {
  for (int i = 0; i < s->steps.count; i++) {
    if (is_loaded(&s->steps.at[i], loaded)) put_step(e, out, s, i, false);
  }
}

void put_iteration(const emitter *e, text *out, const stage *s, int pace, const bool *loaded) {
  for (int i = 0; i < s->columns.count; i++) {
    put(out, "    const tg_index row%d = table[%d * i + %d];\n", i, s->columns.count, i);
  }
  const int count = s->steps.count;
  const int group = target_is_gpu(e->target) ? GPU_STORE_GROUP : 1;
  const bool *held = find_held(e, s);
  int waiting[GPU_STORE_GROUP], stores = 0;
  for (int i = 0, asked = 0; i < count; i++) {
    if (s->steps.at[i].kind == STEP_STORE) {
      waiting[stores++] = i;
    } else if (!is_loaded(&s->steps.at[i], loaded)) {
      put_step(e, out, s, i, held[i]);
    }
    if (stores == group || i + 1 == count) {
      for (int n = 0; n < stores; n++) put_step(e, out, s, waiting[n], false);
      stores = 0;
    }
    for (; (int64_t)asked * count < (int64_t)(i + 1) * pace; asked++) {
      put(out, "    tg_prefetch(ahead[%d * i + %d]);\n", pace, asked);
    }
  }
}

const char *define_stage_table(emitter *e, const stage *s) {
  text values = text_new(e->c);
  const int copies = s->copies > 1 ? s->copies : 1;
  for (const stage *copy = s; copy < s + copies; copy++) {
    for (int row = 0; row < s->extent[0]; row++) {
      for (int i = 0; i < s->columns.count; i++) put(&values, "%d, ", copy->columns.at[i][row]);
    }
  }
  return define_array(e, "TG_CONSTANT int32_t", values.data, copies * s->extent[0] * s->columns.count);
}
