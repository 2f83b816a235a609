/* Hides memory time. At the start of a block, a kernel queues the cache lines of the next one: its arguments and the
 * records that its maps name. The stages then ask for those lines a few at a time, in step with their arithmetic.
 * The records that a list names are asked for in that list's own rounds, since the next block is likely to be alike. */
#include "emit/emitter.h"

#include <math.h>

enum {
  LIST_LINES = 4096,          /* Room in the queue for records named by lists. */
  STEPS_PER_VECTOR_MOVED = 8, /* A load, a store, and shuffles, of which few can run at once. */
  STEPS_PER_VECTOR_COPIED = 4,
  MAX_LINES = 1 << 14,   /* A block larger than this would not stay in the cache. */
  LEAST_INSTRUCTIONS = 4 /* For each prefetch. A kernel with less is left to the hardware. */
};

/* The queue should be empty a little before the block ends. */
static const double share_of_block = 0.9;

static int64_t block_bytes(const emitter *e, const tensor *t) {
  return (int64_t)t->size * e->target->machine.lanes *
         (t->storage == STORAGE_MAP ? (int)sizeof(int32_t) : e->target->machine.real_bytes);
}

static int64_t lines_in(int64_t bytes) { return (bytes + CACHE_LINE - 1) / CACHE_LINE; }

static int64_t record_lines(const emitter *e, const tensor *pool) {
  return lines_in((int64_t)pool->size * e->target->machine.real_bytes) + !(pool->padded || pool->interleaved);
}

/* Whether a stage is the first to reach its record. */
static bool reaches_new_record(const kernel *k, int number) {
  const op *o = k->stages.at[number].ops;
  for (int i = 0; i < number && o->pool != NULL; i++) {
    const op *earlier = k->stages.at[i].ops;
    if (earlier->pool == o->pool && earlier->map == o->map && earlier->entry == o->entry) return false;
  }
  return o->pool != NULL;
}

/* Those of every block; lists add more. */
static int64_t fixed_lines(const emitter *e, const kernel *k) {
  int64_t lines = 0;
  for (int i = 0; i < k->argument_count; i++) {
    const tensor *t = k->tensors.at[i];
    if (t->storage == STORAGE_BATCHED || t->storage == STORAGE_MAP) lines += lines_in(block_bytes(e, t));
  }
  for (int i = 0; i < k->stages.count; i++) {
    const op *o = k->stages.at[i].ops;
    if (reaches_new_record(k, i) && o->map->storage == STORAGE_MAP)
      lines += e->target->machine.lanes * record_lines(e, o->pool);
  }
  return lines;
}

int64_t transfer_tiles(const emitter *e, const op *o) { return o->pool->size / e->target->machine.lanes; }

/* About the time of one iteration of a stage, or of one tile of a transfer. */
static double steps_each(const emitter *e, const stage *s) {
  if (s->kind == STAGE_FUSED) return s->steps.count;
  if (s->ops->kind == OP_GATHER && e->borrowed[s->ops->out.tensor->id]) return 0;
  return (s->ops->pool->interleaved ? STEPS_PER_VECTOR_COPIED : STEPS_PER_VECTOR_MOVED) * e->target->machine.lanes;
}

static double *plan_lists(const emitter *e, const kernel *k) {
  double *steps = NEW(e->c, double, k->argument_count), *lines = NEW(e->c, double, k->argument_count);
  const tensor *list = NULL;
  for (int i = 0; i < k->stages.count; i++) {
    const stage *s = &k->stages.at[i];
    if (s->ops->kind >= OP_WHEN) list = s->ops->kind == OP_EACH ? s->ops->map : NULL;
    if (list == NULL) continue;
    if (s->kind == STAGE_FUSED) steps[list->id] += steps_each(e, s) * (double)stage_iterations(s);
    if (s->ops->pool != NULL) steps[list->id] += steps_each(e, s) * (double)transfer_tiles(e, s->ops);
    if (s->ops->map == list && reaches_new_record(k, i))
      lines[list->id] += (double)(e->target->machine.lanes * record_lines(e, s->ops->pool));
  }
  for (int i = 0; i < k->argument_count; i++)
    steps[i] = lines[i] > 0 ? fmax(LEAST_INSTRUCTIONS, steps[i] * share_of_block / lines[i]) : 0;
  return steps;
}

prefetch_plan plan_prefetch(emitter *e, const kernel *k) {
  double lines = (double)fixed_lines(e, k) / share_of_block, instructions = 0;
  if (k->machine.kind == MACHINE_PLAIN || lines > MAX_LINES) return (prefetch_plan){0};
  for (int i = 0; i < k->stages.count; i++) {
    const stage *s = &k->stages.at[i];
    if (s->kind != STAGE_FUSED || s->ops->region != 0) continue;
    const definition *written = find_fused_stage(e, s);
    if (written != NULL) lines -= (double)(written->prefetches * stage_iterations(s));
    if (written == NULL) instructions += (double)stage_instructions(s);
  }
  return (prefetch_plan){lines >= 1 && instructions >= LEAST_INSTRUCTIONS * lines ? instructions / lines : 0,
                         plan_lists(e, k), NULL, 0};
}

int plan_lines(const emitter *e, const prefetch_plan *plan, const stage *s) {
  if (plan->list != NULL && plan->steps_per_line != NULL && plan->steps_per_line[plan->list->id] > 0)
    return (int)lround(steps_each(e, s) / plan->steps_per_line[plan->list->id]);
  if (s->kind != STAGE_FUSED || plan->instructions_per_line == 0) return 0;
  return (int)lround((double)stage_instructions(s) / (double)stage_iterations(s) / plan->instructions_per_line);
}

void put_queue_take(text *out, prefetch_plan *plan, int64_t lines) {
  if (lines > 0) put(out, ", tg_queue_take(&queue, %lld)", (long long)lines);
  if (lines > plan->most_in_a_call) plan->most_in_a_call = lines;
}

void emit_queue_declaration(const emitter *e, text *out, const kernel *k, const prefetch_plan *plan) {
  const int64_t fixed = fixed_lines(e, k), room = (fixed < MAX_LINES ? fixed : MAX_LINES) + LIST_LINES;
  put(out, "  uintptr_t lines[%lld];\n", (long long)(room + plan->most_in_a_call));
  put(out, "  tg_queue queue = tg_queue_new(lines, %lld, %lld);\n", (long long)room, (long long)plan->most_in_a_call);
}

void emit_queue_filling(const emitter *e, text *out, const kernel *k) {
  const int lanes = e->target->machine.lanes;
  put(out, "    tg_queue_clear(&queue);\n    if (block + 1 < end) {\n");
  for (int i = 0; i < k->argument_count; i++) {
    const tensor *t = k->tensors.at[i];
    if (t->storage != STORAGE_BATCHED && t->storage != STORAGE_MAP) continue;
    /* A map is read a block early, to fill the queue. */
    const int64_t bytes = block_bytes(e, t), distance = t->storage == STORAGE_MAP ? 2 * bytes : bytes;
    put(out, "      tg_queue_add(&queue, (uintptr_t)%s_ + %lld, %lld);\n", t->name, (long long)distance,
        (long long)lines_in(bytes));
  }
  for (storage kind = STORAGE_MAP; kind <= STORAGE_LIST; kind++) {
    for (int i = 0; i < k->stages.count; i++) {
      const op *o = k->stages.at[i].ops;
      if (!reaches_new_record(k, i) || o->map->storage != kind) continue;
      const char *name = o->map->name;
      if (kind == STORAGE_MAP)
        put(out, "      tg_queue_records(&queue, %s_ + %d", name, (o->map->size + o->entry) * lanes);
      if (kind == STORAGE_LIST)
        put(out, "      tg_queue_list(&queue, %s_, block + 1, %d, %d", name, o->map->size, o->entry);
      put(out, ", %s_, %d, %lld);\n", o->pool->name, target_record_stride(e->target, o->pool),
          (long long)record_lines(e, o->pool));
    }
  }
  put(out, "    }\n");
}
