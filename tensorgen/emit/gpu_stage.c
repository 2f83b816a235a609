/* A stage on a GPU: a function that each thread of the block calls. A thread takes one lane of one iteration at a
 * time, lanes fastest, so that a warp reads whole sectors of device memory. A temporary in shared memory is passed as
 * an offset, which tells the compiler where it is. */
#include "emit/emitter.h"

/* A thread holds at most this many bytes of what its iterations share. More would make long stages spill. */
enum { HELD_BYTES = 160 };

static bool in_shared(const emitter *e, const tensor *t) {
  return t->storage == STORAGE_TEMPORARY && e->machine->kind == MACHINE_GPU;
}

int gpu_entry_stride(const emitter *e, const tensor *t) {
  return in_shared(e, t) ? e->machine->tuning.width : e->machine->lanes;
}

const char *gpu_argument(emitter *e, const tensor *t, int address) {
  if (t->storage == STORAGE_CONSTANT) return printed(e->c, "%s + %d", define_constant(e, t), address);
  if (t->storage == STORAGE_SHARED) return printed(e->c, "tg_reals(%d) + %d", t->id, address);
  const int stride = gpu_entry_stride(e, t);
  if (t->storage != STORAGE_TEMPORARY) return printed(e->c, "tg_reals(%d) + %d", t->id, address * stride);
  return printed(e->c, "scratch + %d", (t->offset + address) * stride);
}

void put_gpu_parameter(const emitter *e, text *out, const tensor *t, bool written, int number) {
  if (in_shared(e, t)) {
    put(out, ", int at%d", number);
  } else {
    put(out, ", %stg_real *at%d", written ? "" : "const ", number);
  }
}

/* `moved` is in entries. */
void put_gpu_pointer(const emitter *e, text *out, const tensor *t, bool written, int number, const char *moved) {
  put(out, "    %stg_real *const p%d = ", written ? "" : "const ", number);
  put(out, in_shared(e, t) ? "tg_shared_reals() + at%d" : "TG_GLOBAL(at%d)", number);
  if (is_uniform(t)) {
    put(out, " + %s;\n", moved);
  } else {
    put(out, " + lane + (%s) * %d;\n", moved, gpu_entry_stride(e, t));
  }
}

void put_gpu_call(emitter *e, text *body, const stage *s, const char *rest) {
  const gpu_tuning *t = &e->machine->tuning;
  const char *name =
      t->inlines && s->ops->region == 0 ? define_inline_function(e, rest) : define_function(e, rest, rest, 0);
  const long long items = stage_work_items(s) * t->width;
  const long long busy = s->copies > 1 ? (long long)s->copies * s->team : items;
  const char *thread = printed(e->c, "tg_thread(%d, %d)", s->first_thread, t->threads);
  put(body, "  ");
  if (busy < t->threads) put(body, "if (%s < %lld) ", thread, busy);
  put(body, "%s(%s, %lld", name, thread, items);
}

/* A team is a multiple of the width, so a thread keeps its lane. */
static void put_thread_place(const emitter *e, text *out, const stage *s) {
  put(out, ") {\n    TG_UNUSED tg_index lane = (tg_index)(thread %% %d);\n", e->machine->tuning.width);
  if (s->copies > 1)
    put(out, "    TG_UNUSED const tg_index copy = (tg_index)(thread / %d);\n    thread %%= %d;\n", s->team, s->team);
}

/* The lane is worked out afresh in each round. If the compiler knew that it stays, it would hold every load that it
 * could before the loop, and spill them. */
static void put_item_loop(const emitter *e, text *out, const stage *s) {
  put(out, "  TG_ONE_AT_A_TIME for (unsigned item = thread; item < items; item += %d) {\n", s->team);
  put(out, "    lane = (tg_index)(item %% %d);\n", e->machine->tuning.width);
  put(out, "    TG_UNUSED const tg_index iteration = (tg_index)(item / %d);\n", e->machine->tuning.width);
}

static int stream_start(const stream *p) {
  return p->base + (p->tensor->storage == STORAGE_TEMPORARY ? p->tensor->offset : 0);
}

/* The entries from where a stream starts in the first of a call's stages to where it does in this thread's. */
static const char *copy_shift(const emitter *e, const stage *s, int number) {
  const int start = stream_start(&s->streams.at[number]);
  const int stride = s->copies > 1 ? stream_start(&s[1].streams.at[number]) - start : 0;
  const char *shift = stride == 0 ? "0" : printed(e->c, "%d * copy", stride);
  for (int n = 2; n < s->copies; n++) {
    const int uneven = stream_start(&s[n].streams.at[number]) - start - n * stride;
    if (uneven != 0) shift = printed(e->c, "%s + (copy == %d ? %d : 0)", shift, n, uneven);
  }
  return shift;
}

static void put_stream(const emitter *e, text *out, const stage *s, int number) {
  const stream *p = &s->streams.at[number];
  const char *moved = copy_shift(e, s, number);
  for (int l = 1; l < s->loops; l++) {
    if (p->step[l] != 0) moved = printed(e->c, "%s + %d * i%d", moved, p->step[l], l);
  }
  put_gpu_pointer(e, out, p->tensor, p->written, number, moved);
}

/* The different entries that a stream loads, if they are the same in every iteration. Otherwise 0. */
static int fixed_loads(const stage *s, int number) {
  const stream *p = &s->streams.at[number];
  bool moves = p->written;
  for (int l = 0; l < s->loops; l++) moves |= p->step[l] != 0;
  int count = 0;
  for (const step *st = s->steps.at; st < s->steps.at + s->steps.count; st++) {
    if (st->kind != STEP_LOAD || st->at.stream != number) continue;
    moves |= st->at.column != NO_COLUMN;
    count += !st->repeated;
  }
  return moves ? 0 : count;
}

/* By stream: whether a thread loads it before its iterations. */
static const bool *find_held_streams(const emitter *e, const stage *s) {
  bool *held = NEW(e->c, bool, s->streams.count);
  const bool several_rounds = stage_iterations(s) * e->machine->tuning.width > s->team;
  int room = e->machine->tuning.hold && several_rounds ? HELD_BYTES / e->machine->real_bytes : 0;
  for (int i = 0; i < s->streams.count && room > 0; i++) {
    const int count = fixed_loads(s, i);
    held[i] = count > 0 && count <= room;
    if (held[i]) room -= count;
  }
  return held;
}

static void put_loop_indices(text *out, const stage *s) {
  put(out,
      s->loops > 1 ? "    TG_UNUSED const tg_index i = iteration %% %d;\n"
                   : "    TG_UNUSED const tg_index i = iteration;\n",
      s->extent[0]);
  for (int l = 1, inner = s->extent[0]; l < s->loops; inner *= s->extent[l++]) {
    put(out, "    TG_UNUSED const tg_index i%d = iteration / %d", l, inner);
    put(out, l + 1 < s->loops ? " %% %d;\n" : ";\n", s->extent[l]);
  }
}

static void emit_fused(emitter *e, text *body, const stage *s) {
  text out = text_new(e->c);
  put(&out, "(unsigned thread, unsigned items");
  for (int i = 0; i < s->streams.count; i++)
    put_gpu_parameter(e, &out, s->streams.at[i].tensor, s->streams.at[i].written, i);
  if (s->columns.count > 0) put(&out, ", const int32_t *table");
  put_thread_place(e, &out, s);
  if (s->columns.count > 0 && s->copies > 1) put(&out, "    table += %d * copy;\n", s->extent[0] * s->columns.count);
  const bool *held = find_held_streams(e, s);
  for (int i = 0; i < s->streams.count; i++) {
    if (held[i]) put_stream(e, &out, s, i);
  }
  put_loads(e, &out, s, held);
  put_item_loop(e, &out, s);
  put_loop_indices(&out, s);
  for (int i = 0; i < s->streams.count; i++) {
    if (!held[i]) put_stream(e, &out, s, i);
  }
  put_iteration(e, &out, s, 0, held);
  put(&out, "  }\n}\n");

  put_gpu_call(e, body, s, out.data);
  for (int i = 0; i < s->streams.count; i++)
    put(body, ", %s", gpu_argument(e, s->streams.at[i].tensor, s->streams.at[i].base));
  if (s->columns.count > 0) put(body, ", %s", define_stage_table(e, s));
  put(body, ");\n");
}

/* An iteration is one entry of the result. */
static void emit_dense(emitter *e, text *body, const stage *s) {
  const op *o = s->ops;
  text out = text_new(e->c);
  put(&out, "(unsigned thread, unsigned items");
  for (int i = 0; i <= o->inputs; i++) put_gpu_parameter(e, &out, op_view(o, i)->tensor, i == 0, i);
  put_thread_place(e, &out, s);
  put_item_loop(e, &out, s);
  int indices[MAX_INDICES], inner = 1;
  for (int i = index_list(view_indices(&o->out), indices) - 1; i >= 0; inner *= o->space->extent[indices[i--]]) {
    put(&out, "    const tg_index i%d = iteration / %d %% %d;\n", dense_variable(o, indices[i]), inner,
        o->space->extent[indices[i]]);
  }
  for (int i = 0; i <= o->inputs; i++) put_gpu_pointer(e, &out, op_view(o, i)->tensor, i == 0, i, "0");
  put(&out, "    tg_real result = %s;\n", o->accumulate ? dense_entry(e, o, 0) : dense_start(o));
  put_dense_loops(&out, o, op_summed(o));
  put(&out, "      result = %s;\n    %s = result;\n  }\n}\n", dense_value(e, o, "result"), dense_entry(e, o, 0));

  put_gpu_call(e, body, s, out.data);
  for (int i = 0; i <= o->inputs; i++)
    put(body, ", %s", gpu_argument(e, op_view(o, i)->tensor, view_origin(op_view(o, i))));
  put(body, ");\n");
}

void emit_gpu_stage(emitter *e, text *body, const kernel *k, const stage *s) {
  if (s->copies == 0) return;
  if (s->kind == STAGE_FUSED) emit_fused(e, body, s);
  if (s->kind == STAGE_DENSE) emit_dense(e, body, s);
  if (s->kind == STAGE_OTHER) emit_gpu_transfer(e, body, k, s);
}
