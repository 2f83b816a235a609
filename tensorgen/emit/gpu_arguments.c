/* How a GPU block finds its own part of each argument, and what it asks for before it needs it. */
#include "emit/emitter.h"
#include "passes/footprint.h"

static void count_load(void *data, const tensor *t, int address, bool write) {
  (void)address;
  ((int64_t *)data)[t->id] += !write;
}

/* By argument: whether every block loads most of its own part. A list's entries are all loaded. */
static const bool *find_prefetched(context *c, const kernel *k) {
  int64_t *loads = NEW(c, int64_t, k->tensors.count);
  for (const stage *s = k->stages.at; s < k->stages.at + k->stages.count && k->machine.tuning.prefetch; s++) {
    if (s->ops->region == 0) stage_visit(c, s, count_load, loads);
    if (s->ops->pool != NULL) loads[s->ops->map->id] = s->ops->map->size;
  }
  bool *prefetched = NEW(c, bool, k->argument_count);
  for (int i = 0; i < k->argument_count; i++) {
    const tensor *t = k->tensors.at[i];
    prefetched[i] = (t->storage == STORAGE_BATCHED || t->storage >= STORAGE_MAP) && 2 * loads[i] >= t->size;
  }
  return prefetched;
}

/* 0 for an argument that all elements share. */
static int lane_bytes(const kernel *k, const tensor *t) {
  if (t->storage >= STORAGE_MAP) return sizeof(int32_t);
  return t->storage == STORAGE_BATCHED ? k->machine.real_bytes : 0;
}

static long long block_bytes(const kernel *k, const tensor *t) {
  return (long long)t->size * k->machine.lanes * lane_bytes(k, t);
}

const char *define_gpu_layouts(emitter *e, const kernel *k) {
  const bool *prefetched = find_prefetched(e->c, k);
  text values = text_new(e->c);
  for (int i = 0; i < k->argument_count; i++) {
    const tensor *t = k->tensors.at[i];
    put(&values, "{%lld, %d, %d, %d}, ", block_bytes(k, t), lane_bytes(k, t), t->storage == STORAGE_LIST,
        prefetched[i]);
  }
  return define_array(e, "TG_CONSTANT tg_layout", values.data, k->argument_count);
}

static bool is_first_gather_of_its_record(const kernel *k, const stage *s) {
  for (const stage *earlier = k->stages.at; earlier < s; earlier++) {
    if (earlier->ops->kind == OP_GATHER && op_same_record(earlier->ops, s->ops)) return false;
  }
  return s->ops->kind == OP_GATHER;
}

static const char *list_prefetches(const emitter *e, const kernel *k, const tensor *list) {
  text out = text_new(e->c);
  const machine *m = &k->machine;
  for (const stage *s = k->stages.at; s < k->stages.at + k->stages.count; s++) {
    const op *o = s->ops;
    if (o->map != list || !is_first_gather_of_its_record(k, s)) continue;
    spend(e->c, o->where, k->stages.count);
    put(&out, "    %s(tg_reals(%d), %d, tg_entries(%d) + %d, %d, tg_layers(%d), %d, %d);\n",
        o->pool->interleaved ? "tg_prefetch_interleaved" : "tg_prefetch_records", o->pool->id,
        target_record_stride(e->target, o->pool), list->id, o->entry * m->lanes, list->size * m->lanes, list->id,
        __builtin_ctz((unsigned)m->tuning.width), m->tuning.threads);
  }
  return out.data;
}

void put_gpu_prefetches(const emitter *e, text *body, const kernel *k) {
  const bool *prefetched = find_prefetched(e->c, k);
  for (int i = 0; i < k->argument_count; i++) {
    const tensor *t = k->tensors.at[i];
    if (prefetched[i] && t->storage == STORAGE_BATCHED)
      put(body, "  tg_prefetch_together(tg_reals(%d), %lld, %d);\n", i, block_bytes(k, t), k->machine.tuning.threads);
    const char *records = prefetched[i] && t->storage == STORAGE_LIST ? list_prefetches(e, k, t) : "";
    if (records[0] != '\0') put(body, "  if (listed && tg_layers(%d) > 0) {\n%s  }\n", i, records);
  }
}
