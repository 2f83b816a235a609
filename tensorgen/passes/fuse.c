/* Cuts the operations into stages. Dynamic programming picks the cuts with the least loads, stores and code: a longer
 * stage keeps more in registers, but has fewer loops and so more code. */
#include "passes/gemm.h"
#include "passes/loops.h"
#include "passes/passes.h"

#include <math.h>

enum {
  SMALL_BODY = 128,    /* A short loop is unrolled if the body stays below this many instructions. */
  LARGE_BODY = 2048,   /* The most for a stage of several operations, ... */
  LARGEST_BODY = 4096, /* ... and for one alone, which beyond this becomes dense loops. */
  RARE_BODY = 64,      /* The same for a product with a constant that a GPU works out under a condition. */
  CALL_COST = 16,
  /* The most operations in a stage with a long function. More save little beside it, and the search is quadratic. */
  RUN_WITH_FUNCTION = 32
};

typedef struct fusion {
  context *c;
  kernel *k;
  op_facts *facts;
  bool *alone, *dense;
  int *last_use; /* By tensor. */
} fusion;

static bool is_long(const op *o) { return o->kind == OP_FUNCTION && o->function->is_long; }

/* Whether an operation is a stage of its own. A long function is, so that a core overlaps its iterations, and all its
 * uses share one piece of code. */
static bool stands_alone(const fusion *f, const op *o) {
  const machine_kind kind = f->k->machine.kind;
  if (is_long(o) && kind < MACHINE_GPU) return true;
  return !op_computes(o) || kind == MACHINE_GPU_UNFUSED || (kind == MACHINE_LIBRARY && find_gemm(o, &(gemm_shape){0}));
}

/* Chooses the loops of a run, innermost first, and returns the size of its body. A GPU takes all that it can, since
 * its iterations are threads. */
static double choose_loops(const fusion *f, const run *r, const shared_loop *chosen[MAX_LOOPS], int *count) {
  double body = 0;
  for (int i = 0; i < r->length; i++) body += r->facts[i].instructions;
  *count = 0;
  for (int l = 0; l < r->loop_count && *count < MAX_LOOPS; l++) {
    if (l > 0 && ((body <= SMALL_BODY && f->k->machine.kind < MACHINE_GPU) || r->loops[l].tabled)) continue;
    chosen[(*count)++] = &r->loops[l];
    body /= r->loops[l].extent;
  }
  return body;
}

/* Unrolled, such a product would keep few threads busy, and its registers would count for blocks that skip it too. */
static bool is_large_product(const fusion *f, int at) {
  const op *o = &f->k->ops.at[at];
  if (o->kind != OP_PRODUCT || op_constant_input(o) < 0) return false;
  run r;
  run_begin(&r, o, &f->facts[at]);
  const shared_loop *chosen[MAX_LOOPS];
  int loops = 0;
  return choose_loops(f, &r, chosen, &loops) > RARE_BODY;
}

static double entries(const op *o, const op_facts *facts, const view *v) {
  return fmin((double)index_volume(o->space, view_indices(v)), facts->instructions);
}

static bool touched_before(const run *r, int end, const op *o, const view *v, bool only_writes) {
  for (int e = 0; e < end; e++) {
    const op *earlier = &r->ops[e];
    if (views_overlap(v, o->space, &earlier->out, earlier->space)) return true;
    for (int i = 0; i < earlier->inputs && !only_writes; i++) {
      if (views_overlap(v, o->space, &earlier->in[i], earlier->space)) return true;
    }
  }
  return false;
}

/* What the last operation of a run must load. */
static double loads(const run *r) {
  const int last = r->length - 1;
  const op *o = &r->ops[last];
  double total =
      o->accumulate && !touched_before(r, last, o, &o->out, false) ? entries(o, &r->facts[last], &o->out) : 0;
  for (int i = 0; i < o->inputs; i++) {
    if (view_is_constant(&o->in[i]) || touched_before(r, last, o, &o->in[i], false)) continue;
    total += entries(o, &r->facts[last], &o->in[i]);
  }
  return total;
}

static double stores(const fusion *f, const run *r, int end, const bool *first_write) {
  double total = 0;
  for (int i = 0; i < r->length; i++) {
    const tensor *t = r->ops[i].out.tensor;
    const bool outlives = t->storage != STORAGE_TEMPORARY || f->last_use[t->id] >= end;
    if (first_write[i] && outlives) total += entries(&r->ops[i], &r->facts[i], &r->ops[i].out);
  }
  return total;
}

/* Finds the best stage that begins at `first`, given the least cost from every later operation to the end. */
static int best_length(const fusion *f, int first, double *cost) {
  const op *ops = f->k->ops.at;
  int best = 1;
  cost[first] = cost[first + 1];
  if (f->alone[first]) return best;
  cost[first] = INFINITY;
  bool first_write[MAX_RUN] = {0};
  double loaded = 0;
  int longest = MAX_RUN;
  run r;
  for (run_begin(&r, &ops[first], &f->facts[first]);; run_extend(&r)) {
    const int end = first + r.length;
    const shared_loop *chosen[MAX_LOOPS];
    int loops = 0;
    const double body = choose_loops(f, &r, chosen, &loops);
    if (r.length > 1 && body > LARGE_BODY) return best;
    spend(f->c, ops[first].where, 4 * r.length);
    first_write[r.length - 1] = !touched_before(&r, r.length - 1, &ops[end - 1], &ops[end - 1].out, true);
    loaded += loads(&r);
    const double total = CALL_COST + body + loaded + stores(f, &r, end, first_write) + cost[end];
    if (total <= cost[first]) {
      cost[first] = total;
      best = r.length;
    }
    if (is_long(&ops[end - 1])) longest = RUN_WITH_FUNCTION;
    if (end == f->k->ops.count || f->alone[end] || r.length >= longest) return best;
  }
}

static stage make_stage(const fusion *f, int first, int length) {
  stage s = {.kind = STAGE_OTHER, .ops = &f->k->ops.at[first], .op_count = length, .level = first};
  if (!op_computes(s.ops)) return s;
  gemm_shape g;
  if (f->k->machine.kind == MACHINE_LIBRARY && find_gemm(s.ops, &g)) {
    s.kind = STAGE_GEMM;
    s.multiply_adds =
        gemm_nonzeros(s.ops, &g) * index_volume(s.ops->space, op_indices(s.ops) & ~view_indices(g.constant));
    return s;
  }
  run r;
  run_begin(&r, s.ops, &f->facts[first]);
  while (r.length < length) run_extend(&r);
  const shared_loop *chosen[MAX_LOOPS];
  if (choose_loops(f, &r, chosen, &s.loops) > LARGEST_BODY || f->dense[first])
    return (stage){.kind = STAGE_DENSE, .ops = s.ops, .op_count = 1, .level = first};
  loop_binding *bindings = NEW(f->c, loop_binding, length);
  for (int l = 0; l < s.loops; l++) {
    s.extent[l] = chosen[l]->extent;
    for (int i = 0; i < length; i++) bindings[i].index[l] = (uint8_t)chosen[l]->index[i];
  }
  s.kind = STAGE_FUSED;
  s.bindings = bindings;
  return s;
}

void fuse_stages(context *c, kernel *k) {
  const int count = k->ops.count;
  fusion f = {c, k, NEW(c, op_facts, count), NEW(c, bool, count), NEW(c, bool, count), NEW(c, int, k->tensors.count)};
  bool is_conditional = false;
  for (int i = 0; i < count; i++) {
    const op *o = &k->ops.at[i];
    f.facts[i] = loop_facts(c, o);
    if (op_marks_condition(o)) is_conditional = o->kind == OP_WHEN;
    f.dense[i] = is_conditional && k->machine.kind >= MACHINE_GPU && is_large_product(&f, i);
    f.alone[i] = f.dense[i] || stands_alone(&f, o);
    if (o->accumulate && o->out.tensor != NULL) f.last_use[o->out.tensor->id] = i;
    for (int n = 0; n < o->inputs; n++) {
      if (!view_is_constant(&o->in[n])) f.last_use[o->in[n].tensor->id] = i;
    }
  }
  double *cost = NEW(c, double, count + 1);
  int *length = NEW(c, int, count);
  for (int first = count - 1; first >= 0; first--) length[first] = best_length(&f, first, cost);
  for (int first = 0; first < count; first += length[first]) {
    /* The host cannot see a condition, so it launches that block regardless. */
    if (k->machine.kind == MACHINE_GPU_UNFUSED && op_marks_condition(&k->ops.at[first])) continue;
    PUSH(c, k->stages, make_stage(&f, first, length[first]));
  }
}
