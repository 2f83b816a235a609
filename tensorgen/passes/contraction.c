#include "passes/contraction.h"

#include <math.h>

enum { EXACT_FACTORS = 10, MAX_FOLDED_SIZE = 1 << 20 };

/* Decides between orders of equal arithmetic, in favour of small and dense intermediates. */
static const double tie_break = 1e-6;

typedef struct planner {
  context *c;
  const op *o;
  contraction **parts;
  int count;
} planner;

static bool has_signs_only(const tensor *t) {
  for (int i = 0; i < t->size; i++) {
    if (t->values[i] != 0 && fabs(t->values[i]) != 1) return false;
  }
  return true;
}

static void prune(const planner *p) {
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < p->count; i++) {
      contraction *part = p->parts[i];
      for (int other = 0; other < p->count; other++) {
        const pattern theirs = p->parts[other]->pattern;
        spend(p->c, p->o->where, 1);
        if (other == i || (theirs.varies & part->indices) == 0) continue;
        const pattern met = pattern_product(p->c, p->o, theirs, pattern_dense, part->indices);
        part->pattern = pattern_product(p->c, p->o, part->pattern, met, part->indices);
      }
    }
  }
}

/* The product of two parts, without its cost. */
static contraction combine(const planner *p, const contraction *a, const contraction *b, index_set kept) {
  kept &= a->indices | b->indices;
  return (contraction){.left = a,
                       .right = b,
                       .indices = kept,
                       .pattern = pattern_product(p->c, p->o, a->pattern, b->pattern, kept),
                       .constant = a->constant && b->constant};
}

static double cost(const planner *p, const contraction *a, const contraction *b, const contraction *result, bool last) {
  const double size = (double)index_volume(p->o->space, result->indices);
  if (size > MAX_TENSOR_SIZE || (result->constant && size > MAX_FOLDED_SIZE)) return 1e100;
  if (result->constant) return a->cost + b->cost + tie_break;
  double instructions = pattern_pairs(p->c, p->o, a->pattern, b->pattern, a->indices | b->indices);
  const double nonzeros = pattern_count(p->o, result->pattern, result->indices);
  if ((a->signs_only || b->signs_only) && !(last && p->o->accumulate)) instructions = fmax(0, instructions - nonzeros);
  return a->cost + b->cost + instructions + tie_break * (size - nonzeros + fmin(nonzeros, instructions));
}

static void merge_cheapest_pair(planner *p) {
  contraction best = {.cost = INFINITY};
  int first = 0, second = 1;
  for (int i = 0; i < p->count; i++) {
    for (int j = i + 1; j < p->count; j++) {
      index_set kept = view_indices(&p->o->out);
      for (int other = 0; other < p->count; other++) kept |= other == i || other == j ? 0 : p->parts[other]->indices;
      spend(p->c, p->o->where, p->count);
      contraction pair = combine(p, p->parts[i], p->parts[j], kept);
      pair.cost = cost(p, pair.left, pair.right, &pair, false);
      if (pair.cost < best.cost) {
        best = pair;
        first = i;
        second = j;
      }
    }
  }
  p->parts[first] = NEW(p->c, contraction, 1);
  *p->parts[first] = best;
  p->parts[second] = p->parts[--p->count];
}

/* Dynamic programming over subsets of the parts. */
static const contraction *order_exactly(const planner *p) {
  const unsigned all = (1U << p->count) - 1;
  contraction *best = NEW(p->c, contraction, all + 1);
  for (unsigned set = 1; set <= all; set++) {
    const unsigned lowest = set & (~set + 1);
    const unsigned rest = set ^ lowest;
    if (rest == 0) {
      best[set] = *p->parts[__builtin_ctz(set)];
      continue;
    }
    index_set kept = view_indices(&p->o->out);
    for (int i = 0; i < p->count; i++) kept |= (set >> i & 1) != 0 ? 0 : p->parts[i]->indices;
    contraction *result = &best[set];
    *result = combine(p, &best[lowest], &best[rest], kept);
    result->cost = INFINITY;
    for (unsigned right = rest; right != 0; right = (right - 1) & rest) {
      const double total = cost(p, &best[set ^ right], &best[right], result, set == all);
      if (total < result->cost) {
        result->cost = total;
        result->left = &best[set ^ right];
        result->right = &best[right];
      }
    }
  }
  return &best[all];
}

const contraction *plan_contraction(context *c, const op *o, const view *factors, int count) {
  planner p = {c, o, NEW(c, contraction *, count), count};
  for (int i = 0; i < count; i++) {
    const bool constant = view_is_constant(&factors[i]);
    p.parts[i] = NEW(c, contraction, 1);
    *p.parts[i] = (contraction){.leaf = factors[i],
                                .indices = view_indices(&factors[i]),
                                .pattern = pattern_of(c, o, &factors[i]),
                                .constant = constant,
                                .signs_only = constant && has_signs_only(factors[i].tensor)};
  }
  prune(&p);
  while (p.count > EXACT_FACTORS) merge_cheapest_pair(&p);
  return order_exactly(&p);
}
