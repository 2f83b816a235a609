/* Sparsity patterns over the indices of one statement. A pattern may claim too many nonzeros, never too few. */
#pragma once

#include "ir/op.h"

/* It is the same for all values of an index that is not in `varies`, so a dense pattern is one flag. */
typedef struct pattern {
  index_set varies;
  const uint8_t *flags;
} pattern;

pattern pattern_of(context *c, const op *o, const view *v);

/* Where the product of two tensors can be nonzero, once summed over the indices that are not kept. */
pattern pattern_product(context *c, const op *o, pattern a, pattern b, index_set kept);

/* The number of points over `indices` at which a pattern is nonzero, or two patterns both are. */
double pattern_count(const op *o, pattern p, index_set indices);
double pattern_pairs(context *c, const op *o, pattern a, pattern b, index_set indices);

/* Flags the entries of a view's tensor at which the pattern is nonzero. Says whether any flag is new. */
bool pattern_spread(const op *o, pattern p, const view *v, uint8_t *flags);

extern const pattern pattern_dense;
