/* Finds the primal's blocks, and the tensors that have a bar: those between two arguments that the request names. */
#include "derive/derivation.h"

void find_blocks(derivation *d) {
  const op_list *ops = &d->primal.ops;
  d->blocks = NEW(d->c, block, ops->count + 1);
  for (int i = 0, open = 0; i < ops->count; i++) {
    const op *o = &ops->at[i];
    if (op_marks_condition(o))
      refuse(d->c, o->where, "the adjoint '%s' cannot pass through a 'when' on a number", d->request->name);
    if (o->kind == OP_WHEN || o->kind == OP_EACH) {
      d->blocks[o->region] = (block){.outer = open, .first = i};
      open = o->region;
    } else if (o->kind == OP_END) {
      d->blocks[open].last = i;
      open = d->blocks[open].outer;
    }
  }
}

access_mode bar_mode(const derivation *d, const tensor *argument) {
  for (int i = 0; i < d->request->active.count; i++) {
    if (d->request->active.at[i].data == argument) return d->request->active.at[i].mode;
  }
  return 0;
}

/* Passes flags from inputs to outputs, or back, until nothing changes. They do not pass through a pool. */
static bool *spread(const derivation *d, bool back) {
  const kernel *k = &d->primal;
  bool *flag = NEW(d->c, bool, k->tensors.count);
  for (int i = 0; i < d->request->active.count; i++) flag[d->request->active.at[i].data->id] = true;
  for (bool changed = true; changed;) {
    changed = false;
    spend(d->c, k->where, k->ops.count);
    for (int i = 0; i < k->ops.count; i++) {
      const op *o = &k->ops.at[back ? k->ops.count - 1 - i : i];
      const tensor *out = o->kind == OP_SCATTER ? o->pool : o->out.tensor;
      for (int n = 0; n < (o->kind == OP_GATHER ? 1 : o->inputs); n++) {
        const tensor *in = o->kind == OP_GATHER ? o->pool : o->in[n].tensor;
        const tensor *from = back ? out : in;
        const tensor *to = back ? in : out;
        if (in->storage == STORAGE_CONSTANT || to->storage == STORAGE_POOL || !flag[from->id] || flag[to->id]) continue;
        flag[to->id] = changed = true;
      }
    }
  }
  return flag;
}

/* Two entries may name one record, and then a later round reads what an earlier one wrote. But the runtime refuses an
 * adjoint that writes that record's bar through both. */
bool may_read_back(const derivation *d, const op *gather, const op *scatter) {
  if (scatter->kind != OP_SCATTER || scatter->pool != gather->pool) return false;
  if (op_same_record(gather, scatter)) return scatter < gather;
  const bool same_loop = gather->region != 0 && gather->region == scatter->region;
  return (scatter < gather || same_loop) && bar_mode(d, gather->pool) == 0;
}

static void refuse_unnamed_pools(const derivation *d, const bool *varied, const bool *useful) {
  const op *ops = d->primal.ops.at;
  const op *end = ops + d->primal.ops.count;
  for (const op *o = ops; o < end; o++) {
    if (o->kind != OP_GATHER || bar_mode(d, o->pool) != 0 || !useful[o->out.tensor->id]) continue;
    spend(d->c, o->where, end - ops);
    for (const op *other = ops; other < end; other++) {
      if (!may_read_back(d, o, other) || !varied[other->in->tensor->id]) continue;
      refuse(d->c, o->where,
             "the adjoint needs a bar for '%s', as this may read what the kernel wrote there; name it in '%s'",
             o->pool->name, d->request->name);
    }
  }
}

void find_activity(derivation *d) {
  const bool *useful = spread(d, true);
  d->active = spread(d, false);
  refuse_unnamed_pools(d, d->active, useful);
  for (int i = 0; i < d->primal.tensors.count; i++) d->active[i] &= useful[i];
}
