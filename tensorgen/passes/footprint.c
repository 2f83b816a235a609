#include "passes/footprint.h"

typedef struct visitor {
  void (*visit)(void *data, const tensor *t, int address, bool write);
  void *data;
  const tensor *tensor;
  bool write;
} visitor;

static void visit_address(void *data, int address) {
  const visitor *v = data;
  v->visit(v->data, v->tensor, address, v->write);
}

static void visit_view(visitor v, const op *o, const view *of, bool write) {
  v.tensor = of->tensor;
  v.write = write;
  if (of->tensor != NULL && !view_is_constant(of)) op_visit(o, of, visit_address, &v);
}

void stage_visit(context *c, const stage *s, void (*visit)(void *data, const tensor *t, int address, bool write),
                 void *data) {
  if (s->kind != STAGE_FUSED) {
    const visitor v = {.visit = visit, .data = data};
    for (int i = 0; i < s->ops->inputs; i++) visit_view(v, s->ops, &s->ops->in[i], false);
    if (s->ops->accumulate) visit_view(v, s->ops, &s->ops->out, false);
    visit_view(v, s->ops, &s->ops->out, true);
    return;
  }
  spend(c, s->ops->where, s->steps.count * stage_iterations(s));
  for (int n = 0; n < s->steps.count; n++) {
    const step *st = &s->steps.at[n];
    if (st->kind != STEP_LOAD && st->kind != STEP_STORE) continue;
    for (int64_t i = 0; i < stage_iterations(s); i++) {
      visit(data, s->streams.at[st->at.stream].tensor, stage_address(s, st->at, i), st->kind == STEP_STORE);
    }
  }
}

typedef struct recording {
  const int *start; /* By tensor: the number of its first entry. For a map, of its place within each pool's. */
  footprint *into;
} recording;

static void record(void *data, const tensor *t, int address, bool write) {
  const recording *r = data;
  const int entry = r->start[t->id] + address;
  (write ? r->into->written : r->into->read)[entry / 64] |= UINT64_C(1) << entry % 64;
}

/* Increments, minima and maxima are atomic, and conflict with nothing. */
static void record_transfer(const kernel *k, recording *r, const op *o, int routes) {
  if (mode_combines(kernel_descriptor(k, o->pool, o->map)->mode)) return;
  if (o->kind == OP_SCATTER) record(r, o->pool, r->start[o->map->id] + o->entry, true);
  for (int route = 0; route < routes && (o->kind == OP_GATHER || o->accumulate); route++)
    record(r, o->pool, route, false);
}

footprint *stage_footprints(context *c, const kernel *k) {
  int *start = NEW(c, int, k->tensors.count);
  int routes = 0;
  for (int i = 0; i < k->argument_count; i++) {
    if (k->tensors.at[i]->storage >= STORAGE_MAP) {
      start[i] = routes;
      routes += k->tensors.at[i]->size;
    }
  }
  int64_t entries = k->scratch;
  for (int i = 0; i < k->tensors.count; i++) {
    const tensor *t = k->tensors.at[i];
    if (t->storage >= STORAGE_MAP) continue;
    start[i] = t->offset >= 0 ? t->offset : (int)entries;
    if (t->offset < 0) entries += t->storage == STORAGE_POOL ? routes : t->size;
    if (entries > MAX_TENSOR_SIZE)
      refuse(c, k->where, "the tensors of kernel '%s' are too large for a GPU block", k->name);
  }
  footprint *all = NEW(c, footprint, k->stages.count);
  for (int i = 0; i < k->stages.count; i++) {
    const stage *s = &k->stages.at[i];
    all[i] = footprint_empty(c, &(footprint){.words = (int)(entries / 64 + 1)});
    recording r = {start, &all[i]};
    stage_visit(c, s, record, &r);
    if (s->ops->pool != NULL) record_transfer(k, &r, s->ops, routes);
  }
  return all;
}

footprint footprint_empty(context *c, const footprint *like) {
  return (footprint){like->words, NEW(c, uint64_t, like->words), NEW(c, uint64_t, like->words)};
}

void footprint_add(footprint *to, const footprint *more) {
  for (int i = 0; i < to->words; i++) to->read[i] |= more->read[i], to->written[i] |= more->written[i];
}

bool footprints_conflict(const footprint *a, const footprint *b) {
  for (int i = 0; i < a->words; i++) {
    if (((a->written[i] & (b->read[i] | b->written[i])) | (a->read[i] & b->written[i])) != 0) return true;
  }
  return false;
}
