/* Finds the entries of each temporary that are always zero. A temporary has one pattern for the whole kernel: the
 * union over all that is written to it. */
#include "passes/passes.h"
#include "passes/pattern.h"

#include <string.h>

static pattern product_pattern(context *c, const op *o) {
  static const uint8_t never = 0;
  pattern result = o->scale == 0 ? (pattern){0, &never} : pattern_dense;
  for (int i = 0; i < o->inputs; i++) {
    index_set kept = view_indices(&o->out);
    for (int later = i + 1; later < o->inputs; later++) kept |= view_indices(&o->in[later]);
    result = pattern_product(c, o, result, pattern_of(c, o, &o->in[i]), kept);
  }
  return result;
}

static bool spread(context *c, const op *o) {
  uint8_t *flags = o->out.tensor->nonzero;
  spend(c, o->where, o->out.tensor->size);
  if (o->kind == OP_PRODUCT) return pattern_spread(o, product_pattern(c, o), &o->out, flags);
  if (o->kind == OP_GATHER || o->function->evaluate(0, 0) != 0) {
    const bool changed = op_any(o, &o->out, flags, 0);
    op_mark(o, &o->out, flags, 1);
    return changed;
  }
  bool changed = false;
  for (int i = 0; i < o->inputs; i++) {
    const pattern p = pattern_product(c, o, pattern_of(c, o, &o->in[i]), pattern_dense, view_indices(&o->out));
    changed |= pattern_spread(o, p, &o->out, flags);
  }
  return changed;
}

void propagate_sparsity(context *c, kernel *k) {
  for (int i = k->argument_count; i < k->tensors.count; i++) {
    k->tensors.at[i]->nonzero = NEW(c, uint8_t, k->tensors.at[i]->size);
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (int i = 0; i < k->ops.count; i++) {
      const op *o = &k->ops.at[i];
      if (o->out.tensor != NULL && o->out.tensor->storage == STORAGE_TEMPORARY) changed |= spread(c, o);
    }
  }
  for (int i = k->argument_count; i < k->tensors.count; i++) {
    tensor *t = k->tensors.at[i];
    if (memchr(t->nonzero, 0, (size_t)t->size) == NULL) t->nonzero = NULL;
  }
}
