/* Lowers each product to GEMMs: products of at most two tensors, in the cheapest order. Products of constants are
 * worked out now, and a scale other than 1 or -1 goes into a constant. An intermediate's indices are ordered for the
 * GEMM that reads it: batch, then free, then summed, each group in the order that its partner has. */
#include "passes/contraction.h"
#include "passes/passes.h"

#include <math.h>

typedef struct lowering {
  context *c;
  kernel *k;
  const op *o;
  op_list *ops;
} lowering;

typedef struct index_order {
  int count, index[MAX_INDICES];
  index_set has;
} index_order;

/* Appends the indices of `wanted`, first as `like` has them and then by number. */
static void extend(index_order *order, index_set wanted, const view *like) {
  const int rank = like == NULL ? 0 : like->tensor->rank;
  for (int i = 0; i < rank + MAX_INDICES; i++) {
    const int index = i < rank ? like->index[i] : i - rank;
    if (index == NO_INDEX || !index_in(wanted & ~order->has, index)) continue;
    order->index[order->count++] = index;
    order->has |= index_bit(index);
  }
}

static void evaluate_product(context *c, const op *o) {
  const index_set indices = op_indices(o);
  spend(c, o->where, index_volume(o->space, indices));
  point p = {{0}};
  do {
    double value = o->scale;
    for (int i = 0; i < o->inputs; i++) value *= o->in[i].tensor->values[view_address(&o->in[i], &p)];
    double *sum = &o->out.tensor->values[view_address(&o->out, &p)];
    *sum += value;
    if (!isfinite(*sum)) refuse(c, o->where, "the product of these constants is not finite");
  } while (point_next(o->space, indices, &p));
  tensor_mark_nonzeros(c, o->out.tensor);
}

static view result_view(const lowering *l, const index_order *order, bool constant, pattern nonzeros) {
  if (constant) return view_new(l->c, l->o->where, STORAGE_CONSTANT, l->o->space, order->count, order->index);
  const view v = kernel_temporary(l->c, l->k, l->o, order->count, order->index);
  if (nonzeros.varies != 0 || nonzeros.flags[0] == 0) {
    v.tensor->nonzero = NEW(l->c, uint8_t, v.tensor->size);
    pattern_spread(l->o, nonzeros, &v, v.tensor->nonzero);
  }
  return v;
}

static void finish(const lowering *l, op gemm) {
  if (view_is_constant(&gemm.out)) {
    evaluate_product(l->c, &gemm);
  } else {
    PUSH(l->c, *l->ops, gemm);
  }
}

/* A factor times `scale`, summed over the indices that are not kept. */
static view reduce(const lowering *l, const view *factor, index_set kept, double scale) {
  index_order order = {0};
  extend(&order, view_indices(factor) & kept, factor);
  const pattern nonzeros = pattern_product(l->c, l->o, pattern_of(l->c, l->o, factor), pattern_dense, kept);
  op sum = op_product(l->c, l->o, result_view(l, &order, view_is_constant(factor), nonzeros), factor, NULL);
  sum.scale = scale;
  finish(l, sum);
  return sum.out;
}

static op lower(const lowering *l, const contraction *tree, view out);

static view lower_operand(const lowering *l, const contraction *part, const contraction *partner, const view *like,
                          const view *out) {
  if (part->left == NULL) return part->leaf;
  index_order order = {0};
  extend(&order, part->indices & partner->indices & view_indices(out), out);
  extend(&order, part->indices & ~partner->indices, out);
  extend(&order, part->indices, like);
  const view result = result_view(l, &order, part->constant, part->pattern);
  finish(l, lower(l, part, result));
  return result;
}

static op lower(const lowering *l, const contraction *tree, view out) {
  const view *right_leaf = tree->right->left == NULL ? &tree->right->leaf : NULL;
  const view left = lower_operand(l, tree->left, tree->right, right_leaf, &out);
  const view right = lower_operand(l, tree->right, tree->left, &left, &out);
  return op_product(l->c, l->o, out, &left, &right);
}

static void lower_product(const lowering *l) {
  const op *o = l->o;
  view *factors = NEW(l->c, view, o->inputs + 1);
  double scale = o->scale;
  int count = o->inputs;
  for (int i = 0; i < count; i++) {
    index_set kept = view_indices(&o->out);
    for (int other = 0; other < count; other++) kept |= other == i ? 0 : view_indices(&o->in[other]);
    const bool takes_scale = fabs(scale) != 1 && view_is_constant(&o->in[i]);
    const bool sums_alone = (view_indices(&o->in[i]) & ~kept) != 0 && (count > 1 || fabs(scale) != 1);
    const double factor = takes_scale ? scale : 1;
    factors[i] = takes_scale || sums_alone ? reduce(l, &o->in[i], kept, factor) : o->in[i];
    if (takes_scale) scale = 1;
  }
  if (fabs(scale) != 1) {
    factors[count++] = (view){.tensor = tensor_scalar(l->c, scale)};
    scale = 1;
  }

  const contraction *tree = plan_contraction(l->c, o, factors, count);
  op last;
  if (tree->left == NULL || tree->constant) {
    const view only = lower_operand(l, tree, &(contraction){0}, NULL, &o->out);
    last = op_product(l->c, o, o->out, &only, NULL);
  } else {
    last = lower(l, tree, o->out);
  }
  last.scale = scale;
  last.accumulate = o->accumulate;
  PUSH(l->c, *l->ops, last);
}

void order_contractions(context *c, kernel *k) {
  op_list ops = {0};
  for (int i = 0; i < k->ops.count; i++) {
    const op *o = &k->ops.at[i];
    if (o->kind == OP_PRODUCT && o->inputs > 0) {
      lower_product(&(lowering){c, k, o, &ops});
    } else {
      PUSH(c, ops, *o);
    }
  }
  k->ops = ops;
}
