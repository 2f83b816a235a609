/* Turns each stage's body into straight-line steps. It goes backwards through the kernel and tracks, entry by entry,
 * what later stages load: only that is stored, and only what leads to a store is computed. Each result is computed
 * just before its store, which keeps few values alive.
 *
 * With `interleave`, an entry that the stage overwrites gets its new value as soon as another result has loaded the old
 * one. Two sums over the same terms then advance together, and load each term once. */
#include "passes/graph.h"
#include "passes/passes.h"

/* A load further back than this many steps is repeated, to free its register. */
enum { GPU_REACH = 160, CPU_REACH = 350 };

typedef struct unrolling {
  context *c;
  uint8_t **needed; /* By tensor: the entries that a later stage loads. */
  int reach;
  bool interleave;
} unrolling;

/* An argument is the caller's, and what is added to inside `each` may be read in its next round. */
static bool always_needed(const tensor *t, const stage *s) {
  return t->storage != STORAGE_TEMPORARY || t->region != s->ops->region;
}

/* Sets a location's flags for all iterations, and says whether any was set before. */
static bool set_needed(const unrolling *u, const stage *s, const graph *g, location at, uint8_t value) {
  uint8_t *needed = u->needed[g->streams.at[at.stream].tensor->id];
  stage unscheduled = *s;
  unscheduled.streams = g->streams;
  unscheduled.columns = g->columns;
  bool before = false;
  spend(u->c, s->ops->where, stage_iterations(s));
  for (int64_t i = stage_iterations(s) - 1; i >= 0; i--) {
    uint8_t *flag = &needed[stage_address(&unscheduled, at, i)];
    before |= *flag != 0;
    *flag = value;
  }
  return before;
}

/* Copies steps from the graph to the stage, and numbers streams and columns by their first use, so that stages that
 * differ only in their tensors become the same code. The arrays hold new numbers plus 1. */
typedef struct schedule {
  context *c;
  stage *s;
  const graph *g;
  int *step, *stream, *column;
  bool *overwritten; /* By step: a load that cannot be repeated any more. */
  int reach;
} schedule;

static location renumber(const schedule *order, location at) {
  stage *s = order->s;
  if (order->stream[at.stream] == 0) {
    PUSH(order->c, s->streams, order->g->streams.at[at.stream]);
    s->streams.at[s->streams.count - 1].base = at.offset;
    order->stream[at.stream] = s->streams.count;
  }
  at.stream = order->stream[at.stream] - 1;
  if (at.offset < s->streams.at[at.stream].base) s->streams.at[at.stream].base = at.offset;
  if (at.column == NO_COLUMN) return at;
  if (order->column[at.column] == 0) {
    PUSH(order->c, s->columns, order->g->columns.at[at.column]);
    order->column[at.column] = s->columns.count;
  }
  at.column = order->column[at.column] - 1;
  return at;
}

static int schedule_step(const schedule *order, int number) {
  if (number < 0) return -1;
  step copy = order->g->steps.at[number];
  const bool repeat = copy.kind == STEP_LOAD && !order->overwritten[number] &&
                      order->s->steps.count - order->step[number] > order->reach;
  if (order->step[number] != 0 && !repeat) return order->step[number] - 1;
  for (int i = 0; i < 3; i++)
    copy.operand[(i + 2) % 3] = schedule_step(order, copy.operand[(i + 2) % 3]); /* The addend first. */
  if (copy.kind == STEP_LOAD) copy.at = renumber(order, copy.at);
  copy.repeated = order->step[number] != 0;
  PUSH(order->c, order->s->steps, copy);
  order->step[number] = order->s->steps.count;
  return order->step[number] - 1;
}

static void schedule_store(const schedule *order, const graph_write *w, const bool *live) {
  const int value = schedule_step(order, w->value);
  if (w->overwrites >= 0) order->overwritten[w->overwrites] = true;
  if (w->overwrites >= 0 && live[w->overwrites]) schedule_step(order, w->overwrites);
  const location at = renumber(order, w->at);
  order->s->streams.at[at.stream].written = true;
  PUSH(order->c, order->s->steps, (step){.kind = STEP_STORE, .operand = {value, -1, -1}, .at = at});
}

/* The first write from `first` on that is still wanted, is to another stream, and whose old value has been loaded. */
static int partner_of(const schedule *order, int first, const bool *wanted) {
  const graph *g = order->g;
  spend(order->c, order->s->ops->where, g->writes.count - first);
  for (int i = first; i < g->writes.count; i++) {
    const graph_write *w = &g->writes.at[i];
    const bool loaded = w->overwrites >= 0 && order->step[w->overwrites] != 0;
    if (wanted[i] && loaded && w->at.stream != g->writes.at[first].at.stream) return i;
  }
  return -1;
}

static void schedule_stores(const unrolling *u, stage *s, const graph *g, bool *wanted, const bool *live) {
  context *c = u->c;
  const schedule order = {c,
                          s,
                          g,
                          NEW(c, int, g->steps.count),
                          NEW(c, int, g->streams.count),
                          NEW(c, int, g->columns.count),
                          NEW(c, bool, g->steps.count),
                          u->reach};
  for (int i = 0; i < g->writes.count; i++) {
    if (!wanted[i]) continue;
    schedule_store(&order, &g->writes.at[i], live);
    const int partner = u->interleave ? partner_of(&order, i, wanted) : -1;
    if (partner < 0) continue;
    schedule_store(&order, &g->writes.at[partner], live);
    wanted[partner] = false;
  }
  for (int i = 0; i < s->steps.count; i++) {
    step *st = &s->steps.at[i];
    if (st->kind == STEP_LOAD || st->kind == STEP_STORE) st->at.offset -= s->streams.at[st->at.stream].base;
  }
}

/* Each of these two says whether the stage has any effect. */
static bool unroll_fused(const unrolling *u, stage *s) {
  const graph g = graph_build(u->c, s);
  bool *stored = NEW(u->c, bool, g.writes.count);
  bool *live = NEW(u->c, bool, g.steps.count);
  for (int i = 0; i < g.writes.count; i++) {
    const graph_write *w = &g.writes.at[i];
    stored[i] = set_needed(u, s, &g, w->at, 0) || always_needed(g.streams.at[w->at.stream].tensor, s);
    live[w->value] |= stored[i];
  }
  for (int i = g.steps.count - 1; i >= 0; i--) {
    const step *st = &g.steps.at[i];
    if (!live[i]) continue;
    for (int n = 0; n < 3 && st->operand[n] >= 0; n++) live[st->operand[n]] = true;
    if (st->kind == STEP_LOAD) set_needed(u, s, &g, st->at, 1);
  }
  schedule_stores(u, s, &g, stored, live);
  return s->steps.count > 0;
}

static bool keep_whole(const unrolling *u, const stage *s) {
  const op *o = s->ops;
  if (o->out.tensor != NULL) {
    uint8_t *needed = u->needed[o->out.tensor->id];
    if (!always_needed(o->out.tensor, s) && !op_any(o, &o->out, needed, 1)) return false;
    op_mark(o, &o->out, needed, o->accumulate);
  }
  for (int i = 0; i < o->inputs; i++) {
    if (!view_is_constant(&o->in[i])) op_mark(o, &o->in[i], u->needed[o->in[i].tensor->id], 1);
  }
  return true;
}

void unroll_stages(context *c, kernel *k) {
  const unrolling u = {c, NEW(c, uint8_t *, k->tensors.count), k->machine.kind == MACHINE_GPU ? GPU_REACH : CPU_REACH,
                       k->machine.tuning.interleave};
  for (int i = 0; i < k->tensors.count; i++) u.needed[i] = NEW(c, uint8_t, k->tensors.at[i]->size);
  int first = k->stages.count;
  for (int i = k->stages.count - 1; i >= 0; i--) {
    stage s = k->stages.at[i];
    if (s.kind == STAGE_FUSED ? unroll_fused(&u, &s) : keep_whole(&u, &s)) k->stages.at[--first] = s;
  }
  k->stages.at += first;
  k->stages.count -= first;
  k->stages.capacity -= first;
}
