/* Moves work on coefficients to the start of its region, where it does not part two operations that could fuse.
 * A coefficient is a small tensor that the kernel cannot change, or a small temporary made from such alone. */
#include "passes/passes.h"

enum { COEFFICIENT_SIZE = 64 };

/* A temporary that is written again after it has been read must stay where it is. */
static void keep_rewritten(context *c, const kernel *k, bool *coefficient) {
  bool *read = NEW(c, bool, k->tensors.count);
  for (int i = 0; i < k->ops.count; i++) {
    const op *o = &k->ops.at[i];
    for (int n = 0; n < o->inputs; n++) {
      if (!view_is_constant(&o->in[n])) read[o->in[n].tensor->id] = true;
    }
    if (o->out.tensor != NULL && read[o->out.tensor->id]) coefficient[o->out.tensor->id] = false;
  }
}

static bool *find_coefficients(context *c, const kernel *k) {
  bool *coefficient = NEW(c, bool, k->tensors.count);
  for (int i = 0; i < k->tensors.count; i++) {
    const tensor *t = k->tensors.at[i];
    coefficient[i] = t->size <= COEFFICIENT_SIZE && (t->storage == STORAGE_TEMPORARY || !kernel_changes(k, t));
  }
  keep_rewritten(c, k, coefficient);
  for (bool changed = true; changed;) {
    changed = false;
    spend(c, k->where, k->ops.count);
    for (int i = 0; i < k->ops.count; i++) {
      const op *o = &k->ops.at[i];
      if (o->out.tensor == NULL || !coefficient[o->out.tensor->id]) continue;
      bool qualifies = op_computes(o) && o->out.tensor->region == o->region;
      for (int n = 0; n < o->inputs; n++) qualifies &= view_is_constant(&o->in[n]) || coefficient[o->in[n].tensor->id];
      if (!qualifies) {
        coefficient[o->out.tensor->id] = false;
        changed = true;
      }
    }
  }
  return coefficient;
}

static bool is_hoisted(const op *o, const bool *coefficient) {
  return op_computes(o) && coefficient[o->out.tensor->id];
}

static void take_hoisted(context *c, const kernel *k, const bool *coefficient, int region, op_list *ops) {
  spend(c, k->where, k->ops.count);
  for (int i = 0; i < k->ops.count; i++) {
    if (k->ops.at[i].region == region && is_hoisted(&k->ops.at[i], coefficient)) PUSH(c, *ops, k->ops.at[i]);
  }
}

void hoist_coefficients(context *c, kernel *k) {
  const bool *coefficient = find_coefficients(c, k);
  op_list ops = {0};
  take_hoisted(c, k, coefficient, 0, &ops);
  for (int i = 0; i < k->ops.count; i++) {
    const op *o = &k->ops.at[i];
    if (!is_hoisted(o, coefficient)) PUSH(c, ops, *o);
    if (o->kind == OP_WHEN || o->kind == OP_EACH) take_hoisted(c, k, coefficient, o->region, &ops);
  }
  k->ops = ops;
}
