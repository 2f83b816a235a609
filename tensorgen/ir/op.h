/* The linear IR: what a kernel does to one element, one operation after another. */
#pragma once

#include "ir/function.h"
#include "ir/tensor.h"

typedef enum op_kind {
  OP_PRODUCT,  /* out = or += scale * in[0] * in[1] * ..., summed over the indices that `out` lacks. */
  OP_FUNCTION, /* out = function(in[0], in[1]) */
  OP_REDUCE,   /* out = function folded over the indices of in[0] that `out` lacks. */
  OP_GATHER,   /* out = the record of `pool` that an entry of `map` names. */
  OP_SCATTER,  /* That record = or += in[0]. With a function, min or max, it keeps that of the two. */
  OP_WHEN,     /* Up to the matching OP_END, only if the list `map` has an entry, or without one, if in[0] is not 0. */
  OP_EACH,     /* Up to the matching OP_END, once for each entry of that list. */
  OP_END
} op_kind;

/* No input overlaps the output. The view of a gather or a scatter has no indices: it marks the start of a whole
 * record within a temporary. */
typedef struct op {
  op_kind kind;
  place where;
  const index_space *space;
  view out, *in;
  int inputs;
  bool accumulate;
  bool backwards; /* Of an OP_EACH and the transfers in it: the list's last entry comes first. */
  double scale;
  const function *function;
  const tensor *pool, *map;
  int entry;  /* Within the map, or within the list's current entry. */
  int region; /* Of the innermost `when` or `each` around it, or 0. Each kernel counts its own from 1. */
} op;

typedef ARRAY(op) op_list;

static inline bool op_computes(const op *o) { return o->kind <= OP_REDUCE; }

static inline bool op_scatters_extreme(const op *o) { return o->kind == OP_SCATTER && o->function != NULL; }

/* Whether it opens or closes a block that depends on a number, and not on a list. */
static inline bool op_marks_condition(const op *o) { return o->kind >= OP_WHEN && o->map == NULL; }

static inline bool op_same_record(const op *a, const op *b) {
  return a->pool == b->pool && a->map == b->map && a->entry == b->entry;
}

/* View 0 is the output, and the inputs follow. */
static inline const view *op_view(const op *o, int n) { return n == 0 ? &o->out : &o->in[n - 1]; }

index_set op_indices(const op *o);
static inline index_set op_summed(const op *o) { return op_indices(o) & ~view_indices(&o->out); }

/* A product of one or two views, with the place, indices and region of `like`. `b` may be NULL. */
op op_product(context *c, const op *like, view out, const view *a, const view *b);

/* Counts the work that checks and passes will do for a new operation. */
void op_spend(context *c, const op *o);

/* The constant among the inputs of a product, or -1. */
int op_constant_input(const op *o);

/* Calls `visit` with the address of each entry of one of an operation's views. */
void op_visit(const op *o, const view *v, void (*visit)(void *data, int address), void *data);

/* Sets `flags` to `value` for each such entry; says whether any of them has that value. */
void op_mark(const op *o, const view *v, uint8_t *flags, uint8_t value);
bool op_any(const op *o, const view *v, const uint8_t *flags, uint8_t value);
