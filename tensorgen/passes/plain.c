/* The reference back end's passes, which optimise nothing. */
#include "passes/passes.h"

/* Multiplies from the left, two factors at a time. */
void order_as_written(context *c, kernel *k) {
  op_list ops = {0};
  for (int i = 0; i < k->ops.count; i++) {
    op o = k->ops.at[i];
    for (; o.inputs > 2; o.in++, o.inputs--) {
      index_set kept = view_indices(&o.out);
      for (int later = 2; later < o.inputs; later++) kept |= view_indices(&o.in[later]);
      int indices[MAX_INDICES];
      const int rank = index_list(kept & (view_indices(&o.in[0]) | view_indices(&o.in[1])), indices);
      const view partial = kernel_temporary(c, k, &o, rank, indices);
      PUSH(c, ops, op_product(c, &o, partial, &o.in[0], &o.in[1]));
      o.in[1] = partial;
    }
    PUSH(c, ops, o);
  }
  k->ops = ops;
}

void stage_each_op(context *c, kernel *k) {
  for (int i = 0; i < k->ops.count; i++) {
    const op *o = &k->ops.at[i];
    PUSH(c, k->stages, (stage){.kind = op_computes(o) ? STAGE_DENSE : STAGE_OTHER, .ops = o, .op_count = 1});
  }
}

/* Gives every temporary memory of its own. */
void stack_temporaries(context *c, kernel *k) {
  for (int i = k->argument_count; i < k->tensors.count; i++) kernel_place(c, k, k->tensors.at[i], k->scratch);
}
