/* Finds the cheapest way to multiply tensors two at a time. */
#pragma once

#include "passes/pattern.h"

/* A tree whose leaves are the factors. */
typedef struct contraction {
  const struct contraction *left, *right; /* NULL in a leaf. */
  view leaf;
  index_set indices; /* Those of its result. */
  pattern pattern;
  bool constant;
  bool signs_only; /* A leaf that is a constant of 0, 1 and -1, so it selects and adds but does not multiply. */
  double cost;     /* Arithmetic instructions for the whole subtree. */
} contraction;

/* The factors' patterns are first cut down to the entries that can meet a nonzero in every other factor. Up to
 * 10 factors are then ordered exactly; of more, the cheapest pairs are taken first until 10 are left. */
const contraction *plan_contraction(context *c, const op *o, const view *factors, int count);
