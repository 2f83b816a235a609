/* Splits an assignment into operations. An index is *kept* in a part of an expression if the target, an enclosing
 * reduction or another factor of an enclosing product has it. Each product sums over the indices that it need not
 * keep. */
#include "check/expression.h"

static void assign(statement *st, const view *out, bool accumulate, const term *t);

static view temporary(statement *st, index_set indices) {
  int list[MAX_INDICES];
  return kernel_temporary(st->k->c, st->k->kernel, &st->like, index_list(indices, list), list);
}

static op op_new(const statement *st, op_kind kind, int inputs) {
  op o = st->like;
  o.kind = kind;
  o.inputs = inputs;
  o.in = NEW(st->k->c, view, inputs);
  return o;
}

static void append(statement *st, op o, const view *out) {
  o.out = *out;
  op_spend(st->k->c, &o);
  PUSH(st->k->c, st->k->kernel->ops, o);
}

/* An index that only one tensor has, and has once, is more often a slip than a sum. */
static void refuse_lone_indices(const statement *st, const term *access, index_set kept) {
  const view *v = &access->view;
  for (int d = 0; d < v->tensor->rank; d++) {
    int uses = 0;
    for (int other = 0; other < v->tensor->rank; other++) uses += v->index[other] == v->index[d];
    if (v->index[d] == NO_INDEX || index_in(kept, v->index[d]) || uses > 1) continue;
    const char *name = st->space->name[v->index[d]];
    refuse(st->k->c, access->where,
           "index '%s' is in no other factor and not on the left; to sum over it, write sum[%s](...)", name, name);
  }
}

static view operand(statement *st, const term *t, index_set kept);

/* Anything but a product counts as a product of one factor. */
static void multiply(statement *st, const view *out, bool accumulate, const term *t, index_set kept) {
  const bool product = t->kind == TERM_PRODUCT;
  op o = op_new(st, OP_PRODUCT, product ? t->parts.count : 1);
  o.scale = t->scale;
  o.accumulate = accumulate;
  for (int i = 0; i < o.inputs; i++) {
    index_set needed = kept;
    for (int other = 0; other < o.inputs; other++) needed |= other == i ? 0 : t->parts.at[other]->indices;
    const term *factor = product ? t->parts.at[i] : t;
    if (factor->kind == TERM_ACCESS) refuse_lone_indices(st, factor, needed);
    o.in[i] = factor->kind == TERM_ACCESS ? factor->view : operand(st, factor, needed);
  }
  append(st, o, out);
}

/* A view that holds the term's value, with no indices but kept ones. */
static view operand(statement *st, const term *t, index_set kept) {
  if (t->kind == TERM_ACCESS && (t->indices & ~kept) == 0) return t->view;
  if (t->kind == TERM_PRODUCT && t->parts.count == 0) return (view){.tensor = tensor_scalar(st->k->c, t->scale)};
  const view out = temporary(st, t->indices & kept);
  if (t->kind == TERM_REDUCTION && t->function == NULL) {
    multiply(st, &out, false, t->parts.at[0], kept | t->bound);
  } else if (t->kind == TERM_REDUCTION || t->kind == TERM_FUNCTION) {
    op o = op_new(st, t->kind == TERM_FUNCTION ? OP_FUNCTION : OP_REDUCE, t->parts.count);
    o.function = t->function;
    for (int i = 0; i < o.inputs; i++) o.in[i] = operand(st, t->parts.at[i], kept | t->bound);
    append(st, o, &out);
  } else {
    assign(st, &out, false, t);
  }
  return out;
}

static bool needs_no_multiplication(const term *t) {
  return t->kind != TERM_PRODUCT || (t->parts.count == 1 && t->scale == -1);
}

static void assign(statement *st, const view *out, bool accumulate, const term *t) {
  if (t->kind != TERM_SUM) {
    multiply(st, out, accumulate, t, view_indices(out));
    return;
  }
  /* Starting from a plain term makes every product a multiply-add. */
  int first = 0;
  while (first < t->parts.count && !needs_no_multiplication(t->parts.at[first])) first++;
  if (first == t->parts.count || accumulate) first = 0;
  assign(st, out, accumulate, t->parts.at[first]);
  for (int i = 0; i < t->parts.count; i++) {
    if (i != first) assign(st, out, true, t->parts.at[i]);
  }
}

static bool reads(const statement *st, const term *t, const view *target) {
  if (t->kind == TERM_ACCESS) return views_overlap(&t->view, st->space, target, st->space);
  for (int i = 0; i < t->parts.count; i++) {
    if (reads(st, t->parts.at[i], target)) return true;
  }
  return false;
}

static void check_let(statement *st, scope *s, const node *access, const node *value) {
  context *c = st->k->c;
  if (child(access, ACCESS_ARGUMENTS) != NULL) refuse(c, access->where, "subscripts go in square brackets");
  const node *subscripts = child(access, ACCESS_SUBSCRIPTS);
  const int rank = subscripts == NULL ? 0 : subscripts->children.count;
  int *indices = NEW(c, int, rank);
  for (int d = 0; d < rank; d++) {
    indices[d] = statement_index(st, child(subscripts, d));
    if (indices[d] != d) refuse(c, child(subscripts, d)->where, "a new tensor cannot repeat an index");
  }
  const term *t = resolve_expression(st, value);
  for (int d = 0; d < rank; d++) {
    if (st->space->extent[d] == 0)
      refuse(c, child(subscripts, d)->where, "nothing on the right gives this index an extent");
  }
  const view out = kernel_temporary(c, st->k->kernel, &st->like, rank, indices);
  assign(st, &out, false, t);
  out.tensor->name =
      define(c, s, child(access, ACCESS_NAME), (symbol){.kind = SYMBOL_TENSOR, .tensor = out.tensor})->name;
}

void check_assignment(checker *k, scope *s, const node *n) {
  statement st = statement_begin(k, s, n->where);
  if (n->kind == NODE_LET) {
    check_let(&st, s, child(n, 0), child(n, 1));
    return;
  }
  const reference target = resolve_reference(&st, child(n, 0));
  term *value = resolve_expression(&st, child(n, 1));
  if (node_is(n, "-=")) value = term_negated(&st, value);
  const bool accumulate = !node_is(n, "=");
  const function *extreme = function_named(n->text);
  if (extreme != NULL && target.pool == NULL)
    refuse(k->c, n->where, "'%s=' is for a pool through a map; for a tensor, write x = %s(x, ...)", n->text, n->text);
  if (target.pool != NULL) {
    assign(&st, &target.view, false, value);
    st.like.function = extreme;
    transfer_records(&st, &target, OP_SCATTER, accumulate);
  } else if (reads(&st, value, &target.view)) {
    const view result = temporary(&st, view_indices(&target.view));
    assign(&st, &result, false, value);
    op copy = op_product(k->c, &st.like, target.view, &result, NULL);
    copy.accumulate = accumulate;
    append(&st, copy, &target.view);
  } else {
    assign(&st, &target.view, accumulate, value);
  }
}
