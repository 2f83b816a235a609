#include "passes/gemm.h"

enum { LEAST_ENTRIES = 12 };

/* The index of the set that moves least through the output, or NO_INDEX. */
static int innermost(const op *o, index_set set) {
  int indices[MAX_INDICES], best = NO_INDEX;
  for (int i = index_list(set, indices) - 1; i >= 0; i--) {
    if (best == NO_INDEX || view_step(&o->out, indices[i]) < view_step(&o->out, best)) best = indices[i];
  }
  return best;
}

int64_t gemm_nonzeros(const op *o, const gemm_shape *g) {
  int64_t count = 0;
  point p = {{0}};
  do count += view_nonzero(g->constant, &p);
  while (point_next(o->space, view_indices(g->constant), &p));
  return count;
}

bool find_gemm(const op *o, gemm_shape *out) {
  const int constant = o->kind == OP_PRODUCT && o->inputs == 2 ? op_constant_input(o) : -1;
  if (constant < 0 || o->in[1 - constant].tensor->storage == STORAGE_SHARED) return false;
  gemm_shape g = {.constant = &o->in[constant], .in = &o->in[1 - constant]};
  const index_set of_constant = view_indices(g.constant);
  const index_set of_in = view_indices(g.in);
  const index_set of_out = view_indices(&o->out);
  const index_set summed = op_summed(o);
  g.n = innermost(o, of_out & of_constant & ~of_in);
  g.m = innermost(o, of_out & of_in & ~of_constant);
  if (g.n == NO_INDEX || __builtin_popcount(summed) != 1) return false;
  g.k = __builtin_ctz(summed);
  g.outer = of_out & ~index_bit(g.n) & ~(g.m == NO_INDEX ? 0 : index_bit(g.m));
  *out = g;
  return index_volume(o->space, summed | index_bit(g.n)) >= LEAST_ENTRIES &&
         gemm_nonzeros(o, &g) > index_volume(o->space, of_constant & of_out);
}
