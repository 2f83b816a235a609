/* Hides memory time. At the start of a block, a kernel queues the cache lines of the next one, in the order of their
 * use. The stages then ask for those lines at an even pace, since a burst makes the core wait. The records that a list
 * names are paid for in that list's own rounds, since the next block is likely to be alike. */
#include "emit/emitter.h"

#include <math.h>

enum {
  LIST_LINES = 4096,   /* Room in the queue for records named by lists. */
  MAX_LINES = 1 << 14, /* A block larger than this would not stay in the cache. */
  LEAST_CYCLES = 4     /* For each line. A kernel with less is left to the hardware. */
};

/* Cycles of a core, fitted to the stages of a large kernel on Ice Lake. Only their ratios matter much. */
static const double arithmetic_cycles = 0.45, load_cycles = 0.5, store_cycles = 2.6, transpose_cycles = 2;

/* The queue should be empty a little before the block ends. */
static const double spare_lines = 1.03;

/* Of its lines, the share that a kernel may leave to the hardware. */
static const double most_lines_left = 0.15;

static int64_t block_bytes(const emitter *e, const tensor *t) {
  return (int64_t)t->size * e->target->machine.lanes *
         (t->storage == STORAGE_MAP ? (int)sizeof(int32_t) : e->target->machine.real_bytes);
}

static int64_t lines_in(int64_t bytes) { return (bytes + CACHE_LINE - 1) / CACHE_LINE; }

static bool is_prefetched(const emitter *e, const kernel *k, const tensor *t) {
  return t->storage == STORAGE_MAP ||
         (t->storage == STORAGE_BATCHED && !(bypasses_cache(e, t) && kernel_changes(k, t)));
}

static int64_t record_lines(const emitter *e, const tensor *pool) {
  return lines_in((int64_t)pool->size * e->target->machine.real_bytes) + !(pool->padded || pool->interleaved);
}

/* A line for each lane would ask for the same few many times over. */
static bool is_queued_by_block(const op *o) {
  enum { SHORT_RECORD = 64 };
  return o->map->storage == STORAGE_LIST && o->pool->interleaved && o->pool->size <= SHORT_RECORD;
}

/* Whether a stage is the first to reach its record. One padded line that a list only reads is passed over, as such are
 * mostly the rows of a small table. */
static bool reaches_new_record(const emitter *e, const kernel *k, const stage *s) {
  const op *o = s->ops;
  if (o->pool != NULL && o->map->storage == STORAGE_LIST && o->pool->padded && record_lines(e, o->pool) == 1 &&
      !kernel_changes(k, o->pool))
    return false;
  for (const stage *earlier = k->stages.at; earlier < s && s->ops->pool != NULL; earlier++) {
    if (op_same_record(earlier->ops, s->ops)) return false;
  }
  return s->ops->pool != NULL;
}

static int64_t prefetch_turns(const emitter *e, const stage *s) {
  if (s->kind == STAGE_FUSED) return stage_iterations(s);
  const op *o = s->ops;
  if (o->pool == NULL || is_borrowing(e, o)) return 0;
  return o->pool->size / e->target->machine.lanes;
}

static double cycles_of_turn(const emitter *e, const stage *s) {
  if (s->ops->pool != NULL)
    return (load_cycles + store_cycles + (s->ops->pool->interleaved ? 0 : transpose_cycles)) * e->target->machine.lanes;
  double cycles = 0;
  for (int i = 0; i < s->steps.count; i++) {
    const step *st = &s->steps.at[i];
    if (step_computes(st)) cycles += arithmetic_cycles;
    if (st->kind == STEP_LOAD && load_moves(s, st)) cycles += load_cycles;
    if (st->kind == STEP_STORE) cycles += store_cycles;
  }
  return cycles;
}

prefetch_plan plan_prefetch(const emitter *e, const kernel *k) {
  prefetch_plan plan = {.stages = k->stages.at, .budget = NEW(e->c, prefetch_budget *, k->stages.count)};
  prefetch_budget *always = plan.always = NEW(e->c, prefetch_budget, 1);
  prefetch_budget *of_list = NEW(e->c, prefetch_budget, k->argument_count);
  for (int i = 0; i < k->argument_count; i++) {
    const tensor *t = k->tensors.at[i];
    if (is_prefetched(e, k, t)) always->lines += (double)lines_in(block_bytes(e, t));
  }
  const tensor *list = NULL;
  for (int i = 0; i < k->stages.count; i++) {
    const stage *s = &k->stages.at[i];
    const op *o = s->ops;
    if (o->kind >= OP_WHEN) list = o->kind == OP_EACH ? o->map : NULL;
    if (list != NULL || o->region == 0) {
      plan.budget[i] = list != NULL ? &of_list[list->id] : always;
      plan.budget[i]->cycles += cycles_of_turn(e, s) * (double)prefetch_turns(e, s);
    }
    if (o->map == NULL || !reaches_new_record(e, k, s)) continue;
    prefetch_budget *payer = o->map->storage == STORAGE_LIST ? &of_list[o->map->id] : always;
    payer->lines += (double)(is_queued_by_block(o) ? lines_in(block_bytes(e, o->pool))
                                                   : e->target->machine.lanes * record_lines(e, o->pool));
  }
  plan.room = (int64_t)fmin(always->lines, MAX_LINES) + LIST_LINES;
  if (k->machine.kind == MACHINE_PLAIN || always->lines > MAX_LINES) plan.budget = NULL;
  if (always->cycles < LEAST_CYCLES * always->lines) always->lines = 0;
  always->lines *= spare_lines;
  return plan;
}

/* A kernel that shares its stages with a longer one goes at that one's pace, and so leaves lines in the queue. If the
 * plan has left many, it starts again, and asks for those between the stages. */
bool replan_prefetch(const emitter *e, const kernel *k, prefetch_plan *plan) {
  prefetch_plan fresh = plan_prefetch(e, k);
  if (plan->most_in_a_call == 0 || plan->always->lines <= most_lines_left * fresh.always->lines) return false;
  fresh.extra_per_cycle = plan->always->lines / fresh.always->cycles;
  *plan = fresh;
  return true;
}

static prefetch_budget *budget_of(const prefetch_plan *plan, const stage *s) {
  return plan->budget == NULL ? NULL : plan->budget[s - plan->stages];
}

void put_extra_prefetches(const emitter *e, text *out, prefetch_plan *plan, const stage *s) {
  if (budget_of(plan, s) != plan->always) return;
  plan->extra_due += plan->extra_per_cycle * cycles_of_turn(e, s) * (double)prefetch_turns(e, s);
  const int lines = (int)plan->extra_due;
  if (lines > 0) put(out, "    tg_queue_ask(&queue, %d);\n", lines);
  plan->extra_due -= lines;
}

int prefetch_pace(const emitter *e, const prefetch_plan *plan, const stage *s, const char *key) {
  const definition *written = find_definition(e, key);
  if (written != NULL) return written->pace;
  const prefetch_budget *left = budget_of(plan, s);
  if (left == NULL || left->lines <= 0 || prefetch_turns(e, s) == 0) return 0;
  return (int)lround(cycles_of_turn(e, s) / fmax(LEAST_CYCLES, left->cycles / left->lines));
}

void put_queue_take(const emitter *e, text *out, prefetch_plan *plan, const stage *s, int pace) {
  const int64_t turns = prefetch_turns(e, s);
  const int64_t in_a_call = pace * (s->loops > 0 ? s->extent[0] : turns);
  prefetch_budget *left = budget_of(plan, s);
  if (left != NULL) {
    left->lines -= (double)(pace * turns);
    left->cycles -= cycles_of_turn(e, s) * (double)turns;
  }
  if (in_a_call > 0) put(out, ", tg_queue_take(&queue, %lld)", (long long)in_a_call);
  if (in_a_call > plan->most_in_a_call) plan->most_in_a_call = in_a_call;
}

void emit_queue_declaration(text *out, const prefetch_plan *plan) {
  put(out, "  uintptr_t lines[%lld];\n", (long long)(plan->room + plan->most_in_a_call));
  put(out, "  tg_queue queue = tg_queue_new(lines, %lld, %lld);\n", (long long)plan->room,
      (long long)plan->most_in_a_call);
}

static void queue_argument(const emitter *e, text *out, const kernel *k, const tensor *t, bool *queued) {
  if (t == NULL || !is_prefetched(e, k, t) || queued[t->id]) return;
  queued[t->id] = true;
  /* A map is read a block early, to fill the queue. */
  const int64_t bytes = block_bytes(e, t);
  const int64_t distance = t->storage == STORAGE_MAP ? 2 * bytes : bytes;
  put(out, "      tg_queue_add(&queue, (uintptr_t)%s_ + %lld, %lld);\n", t->name, (long long)distance,
      (long long)lines_in(bytes));
}

static void queue_records(const emitter *e, text *out, const op *o) {
  if (o->map->storage == STORAGE_MAP) {
    put(out, "      tg_queue_records(&queue, %s_ + %d", o->map->name,
        (o->map->size + o->entry) * e->target->machine.lanes);
  } else {
    put(out, "      tg_queue_%slist(&queue, %s_, block + 1, %d, %d", is_queued_by_block(o) ? "block_" : "",
        o->map->name, o->map->size, o->entry);
  }
  put(out, ", %s_, %d, %lld);\n", o->pool->name, target_record_stride(e->target, o->pool),
      (long long)(is_queued_by_block(o) ? lines_in(block_bytes(e, o->pool)) : record_lines(e, o->pool)));
}

void emit_queue_filling(const emitter *e, text *out, const kernel *k) {
  bool *queued = NEW(e->c, bool, k->argument_count);
  put(out, "    tg_queue_clear(&queue);\n    if (block + 1 < end) {\n");
  for (const stage *s = k->stages.at; s < k->stages.at + k->stages.count; s++) {
    for (const op *o = s->ops; o < s->ops + s->op_count; o++) {
      queue_argument(e, out, k, o->map, queued);
      for (int n = 0; n <= o->inputs; n++) queue_argument(e, out, k, op_view(o, n)->tensor, queued);
    }
    if (reaches_new_record(e, k, s)) queue_records(e, out, s->ops);
  }
  put(out, "    }\n");
}
