/* Writes the new kernel: its tensors, its descriptors, and its operations in their blocks. */
#include "derive/derivation.h"

#include <string.h>

enum {
  LEAST_ROWS = 3,   /* A shorter index is not worth a loop of its own. */
  MOST_ROW_SUMS = 3 /* A sum with more results than this waits as a whole. */
};

tensor *new_temporary(derivation *d, const frame *f, const tensor *like, const char *name) {
  tensor *t = tensor_new(d->c, like->where, name, STORAGE_TEMPORARY, like->rank, like->extent);
  t->region = f->mark.region;
  PUSH(d->c, d->temporaries, t);
  return t;
}

view new_result(derivation *d, const frame *f, const op *like, index_set indices) {
  int list[MAX_INDICES];
  const view v = view_new(d->c, like->where, STORAGE_TEMPORARY, like->space, index_list(indices, list), list);
  v.tensor->region = f->mark.region;
  PUSH(d->c, d->temporaries, v.tensor);
  return v;
}

tensor *new_argument(derivation *d, const tensor *like, const char *name) {
  for (int i = 0; i < d->made->argument_count; i++) {
    if (strcmp(d->made->tensors.at[i]->name, name) == 0)
      refuse(d->c, d->made->where, "two arguments would be named '%s'", name);
  }
  tensor *t = NEW(d->c, tensor, 1);
  *t = *like;
  t->name = name;
  d->made->argument_count++;
  return kernel_adopt(d->c, d->made, t);
}

void describe(derivation *d, const tensor *data, const tensor *map, access_mode mode) {
  if (kernel_descriptor(d->made, data, map) == NULL)
    PUSH(d->c, d->made->descriptors, (descriptor){data, map, mode, d->made->where});
}

tensor *given_argument(derivation *d, const tensor *primal) {
  tensor **own = &d->given[primal->id];
  if (*own == NULL) *own = new_argument(d, primal, primal->name);
  if (primal->storage < STORAGE_POOL) describe(d, *own, NULL, MODE_READ);
  return *own;
}

view value_view(const value *v, const view *primal) {
  view out = {.tensor = v->home};
  for (int n = 0; n < v->home->rank; n++) {
    out.index[n] = n < v->leading ? NO_INDEX : primal->index[n - v->leading];
    out.start[n] = n < v->leading ? v->lead[n] : primal->start[n - v->leading];
  }
  return out;
}

void frame_copy(derivation *d, frame *f, tensor *to, const value *from) {
  index_space *space = NEW(d->c, index_space, 1);
  const view out = view_whole(d->c, to, space);
  const view in = value_view(from, &out);
  frame_add(d, f, op_product(d->c, &(op){.where = to->where, .space = space}, out, &in, NULL));
}

void frame_open(derivation *d, frame *outer, int primal_region, bool backwards, frame *out) {
  *out =
      (frame){.outer = outer, .primal_region = primal_region, .mark = d->primal.ops.at[d->blocks[primal_region].first]};
  out->mark.region = ++d->regions;
  out->mark.backwards = backwards && out->mark.kind == OP_EACH;
}

void frame_flush(derivation *d, frame *f) {
  for (int i = 0; i < f->deferred.count; i++) PUSH(d->c, f->ops, f->deferred.at[i]);
  f->deferred.count = 0;
}

void frame_close(derivation *d, frame *f) {
  frame_flush(d, f);
  if (f->ops.count == 0) return;
  frame_flush(d, f->outer);
  op mark = f->mark;
  mark.map = given_argument(d, mark.map);
  PUSH(d->c, f->outer->ops, mark);
  for (int i = 0; i < f->ops.count; i++) PUSH(d->c, f->outer->ops, f->ops.at[i]);
  mark.kind = OP_END;
  PUSH(d->c, f->outer->ops, mark);
}

frame *frame_of(frame *f, const tensor *primal) {
  while (f->primal_region != primal->region && f->outer != NULL) f = f->outer;
  return f;
}

static bool has_rows(const op *o, index_set indices, int rows) {
  for (int i = 0; i < MAX_INDICES; i++) {
    if (index_in(indices, i) && o->space->extent[i] == rows) return true;
  }
  return false;
}

/* Whether an operation cannot be in a loop over that many rows. Small ones are hoisted later, and so cut nothing. */
static bool leaves_rows(const op *o, int rows) {
  return o->out.tensor->size > rows && (!has_rows(o, view_indices(&o->out), rows) || has_rows(o, op_summed(o), rows));
}

static bool must_follow(const op *o, const op *waiting) {
  for (int n = 0; n <= waiting->inputs; n++) {
    if (op_view(waiting, n)->tensor == o->out.tensor) return true;
  }
  for (int n = 0; n < o->inputs; n++) {
    if (o->in[n].tensor == waiting->out.tensor) return true;
  }
  return false;
}

void frame_add(derivation *d, frame *f, op o) {
  op_spend(d->c, &o);
  spend(d->c, o.where, f->deferred.count);
  bool ends_loop = !op_computes(&o) || leaves_rows(&o, f->deferred_rows);
  for (int i = 0; i < f->deferred.count; i++) ends_loop |= must_follow(&o, &f->deferred.at[i]);
  if (ends_loop) frame_flush(d, f);
  o.region = f->mark.region;
  o.backwards = o.pool != NULL && f->mark.backwards;
  PUSH(d->c, f->ops, o);
}

/* A product's longest index, if it is summed over, two factors have it and no constant does. Otherwise NO_INDEX. */
static int row_index(const op *o) {
  int best = NO_INDEX;
  for (int i = 0; i < MAX_INDICES; i++) {
    if (index_in(op_indices(o), i) && (best == NO_INDEX || o->space->extent[i] >= o->space->extent[best])) best = i;
  }
  if (best == NO_INDEX || !index_in(op_summed(o), best) || o->space->extent[best] < LEAST_ROWS) return NO_INDEX;
  int users = 0;
  for (int n = 0; n < o->inputs; n++) {
    if (!index_in(view_indices(&o->in[n]), best)) continue;
    if (view_is_constant(&o->in[n])) return NO_INDEX;
    users++;
  }
  return users >= 2 ? best : NO_INDEX;
}

/* With few results, each row's terms are worked out in the loop, and only their sum waits. */
void frame_add_sum(derivation *d, frame *f, op product) {
  const int row = row_index(&product);
  if (row == NO_INDEX) {
    frame_add(d, f, product);
    return;
  }
  const index_set kept = view_indices(&product.out);
  if (index_volume(product.space, kept) <= MOST_ROW_SUMS) {
    op terms = product;
    terms.out = new_result(d, f, &product, kept | index_bit(row));
    terms.accumulate = false;
    frame_add(d, f, terms);
    const bool accumulate = product.accumulate;
    product = op_product(d->c, &product, product.out, &terms.out, NULL);
    product.accumulate = accumulate;
  }
  op_spend(d->c, &product);
  product.region = f->mark.region;
  f->deferred_rows = product.space->extent[row];
  PUSH(d->c, f->deferred, product);
}
