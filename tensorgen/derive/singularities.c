/* An element that has no entry runs an `each` too, on records of zeros. The primal may divide by those, as what it
 * writes through the entry is dropped. Its adjoint would add 0 times infinity to a bar outside the block. This refuses
 * the cases where that is sure to happen. */
#include "derive/derivation.h"

#include <string.h>

/* What a tensor of the block holds for such an element. */
typedef struct content {
  bool written, zero;
  const op *singularity; /* The operation that made it infinite, or NULL. */
} content;

static content content_of(const content *contents, const view *v) {
  return view_is_constant(v) ? (content){0} : contents[v->tensor->id];
}

static content of_function(const content *contents, const op *o) {
  const view *last = &o->in[o->inputs - 1];
  const content a = content_of(contents, o->in);
  const content b = content_of(contents, last);
  const char *name = o->function->name;
  if (strcmp(name, "divide") == 0) return (content){.zero = a.zero, .singularity = b.zero ? o : a.singularity};
  if (strcmp(name, "log") == 0) return (content){.singularity = a.zero ? o : a.singularity};
  const bool known = view_is_constant(last) && last->tensor->size == 1;
  if (strcmp(name, "pow") == 0 && known && a.zero)
    return (content){.zero = last->tensor->values[0] > 0, .singularity = last->tensor->values[0] < 0 ? o : NULL};
  return (content){.zero = a.zero && b.zero && o->function->evaluate(0, 0) == 0};
}

static content of_result(const content *contents, const op *o) {
  if (o->kind == OP_GATHER) return (content){.zero = o->map->storage == STORAGE_LIST};
  if (o->function != NULL) return of_function(contents, o);
  content result = {0};
  for (int n = 0; n < o->inputs; n++) {
    const content factor = content_of(contents, &o->in[n]);
    result.zero |= factor.zero;
    if (factor.singularity != NULL) result.singularity = factor.singularity;
  }
  return result;
}

void refuse_singularities(context *c, const kernel *k) {
  content *contents = NEW(c, content, k->tensors.count);
  for (const op *o = k->ops.at; o < k->ops.at + k->ops.count; o++) {
    if (o->region == 0 || o->kind > OP_SCATTER) continue;
    const content result = of_result(contents, o);
    const bool leaves = o->kind == OP_SCATTER ? o->map->storage == STORAGE_MAP : o->out.tensor->region != o->region;
    if (leaves && result.singularity != NULL) {
      refuse(c, result.singularity->where,
             "the adjoint of this is not finite for an element with no entry, whose records are 0; keep the operand "
             "away from 0 with max");
    }
    if (leaves || o->kind == OP_SCATTER) continue;
    content *f = &contents[o->out.tensor->id];
    *f = (content){true, result.zero && (f->zero || !f->written),
                   result.singularity != NULL ? result.singularity : f->singularity};
  }
}
