/* An element that has no entry runs an `each` too, on records of zeros. The primal may divide by those, as what it
 * writes through the entry is dropped. Its adjoint would add 0 times infinity to a bar outside the block. This refuses
 * the cases where that is sure to happen. */
#include "derive/derivation.h"

#include <string.h>

/* What a tensor of the block holds for such an element. */
typedef struct fate {
  bool written, zero;
  const op *pole; /* The operation that made it infinite, or NULL. */
} fate;

static fate fate_of(const fate *fates, const view *v) { return view_is_constant(v) ? (fate){0} : fates[v->tensor->id]; }

static fate of_function(const fate *fates, const op *o) {
  const view *last = &o->in[o->inputs - 1];
  const fate a = fate_of(fates, o->in), b = fate_of(fates, last);
  const char *name = o->function->name;
  if (strcmp(name, "divide") == 0) return (fate){.zero = a.zero, .pole = b.zero ? o : a.pole};
  if (strcmp(name, "log") == 0) return (fate){.pole = a.zero ? o : a.pole};
  const bool known = view_is_constant(last) && last->tensor->size == 1;
  if (strcmp(name, "pow") == 0 && known && a.zero)
    return (fate){.zero = last->tensor->values[0] > 0, .pole = last->tensor->values[0] < 0 ? o : NULL};
  return (fate){.zero = a.zero && b.zero && o->function->evaluate(0, 0) == 0};
}

static fate of_result(const fate *fates, const op *o) {
  if (o->kind == OP_GATHER) return (fate){.zero = o->map->storage == STORAGE_LIST};
  if (o->function != NULL) return of_function(fates, o);
  fate result = {0};
  for (int n = 0; n < o->inputs; n++) {
    const fate factor = fate_of(fates, &o->in[n]);
    result.zero |= factor.zero;
    if (factor.pole != NULL) result.pole = factor.pole;
  }
  return result;
}

void refuse_poles(context *c, const kernel *k) {
  fate *fates = NEW(c, fate, k->tensors.count);
  for (const op *o = k->ops.at; o < k->ops.at + k->ops.count; o++) {
    if (o->region == 0 || o->kind > OP_SCATTER) continue;
    const fate result = of_result(fates, o);
    const bool leaves = o->kind == OP_SCATTER ? o->map->storage == STORAGE_MAP : o->out.tensor->region != o->region;
    if (leaves && result.pole != NULL) {
      refuse(c, result.pole->where,
             "the adjoint of this is not finite for an element with no entry, whose records are 0; keep the operand "
             "away from 0 with max");
    }
    if (leaves || o->kind == OP_SCATTER) continue;
    fate *f = &fates[o->out.tensor->id];
    *f = (fate){true, result.zero && (f->zero || !f->written), result.pole != NULL ? result.pole : f->pole};
  }
}
