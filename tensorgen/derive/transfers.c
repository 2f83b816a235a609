/* The derivatives of gathers and scatters. A gather becomes a scatter that adds, and a scatter becomes a gather that
 * leaves its record 0. That 0 is only remembered, so where a kernel reads a record and then writes it, the adjoint
 * too reads it once and writes it once. */
#include "derive/derivation.h"

static int find_cleared(const derivation *d, const op *o) {
  spend(d->c, o->where, d->cleared.count);
  for (int i = 0; i < d->cleared.count; i++) {
    if (op_same_record(&d->cleared.at[i], o)) return i;
  }
  return -1;
}

static void remember_cleared(derivation *d, const op *o) {
  if (find_cleared(d, o) < 0) PUSH(d->c, d->cleared, *o);
}

static void forget_cleared(derivation *d, int number) { d->cleared.at[number] = d->cleared.at[--d->cleared.count]; }

void transfers_begin(derivation *d) {
  for (const descriptor *a = d->primal.descriptors.at; a < d->primal.descriptors.at + d->primal.descriptors.count;
       a++) {
    const access_mode mode = bar_mode(d, a->data);
    if (a->map != NULL && mode != 0) describe(d, d->bars[a->data->id].tensor, given_argument(d, a->map), mode);
  }
  for (const op *o = d->primal.ops.at; o < d->primal.ops.at + d->primal.ops.count; o++) {
    if (o->pool != NULL && bar_mode(d, o->pool) == MODE_WRITE) remember_cleared(d, o);
  }
}

/* Between the bar of the record that `o` names and `record`. */
static void transfer(derivation *d, frame *f, const op *o, op_kind kind, view record, bool accumulate) {
  op t = kind == OP_GATHER ? (op){.where = o->where, .space = o->space, .out = record}
                           : op_product(d->c, o, (view){0}, &record, NULL);
  t.kind = kind;
  t.accumulate = accumulate;
  t.entry = o->entry;
  t.pool = d->bars[o->pool->id].tensor;
  t.map = given_argument(d, o->map);
  frame_add(d, f, t);
}

static view record_start(tensor *t) {
  view v = {.tensor = t};
  for (int n = 0; n < t->rank; n++) v.index[n] = NO_INDEX;
  return v;
}

/* `f` is the body, or a round of the record's list. */
static void write_zero_record(derivation *d, frame *f, const op *o) {
  index_space *space = NEW(d->c, index_space, 1);
  tensor *zero = new_temporary(d, f, o->pool, "zero");
  frame_add(d, f, (op){.kind = OP_PRODUCT, .where = o->where, .space = space, .out = view_whole(d->c, zero, space)});
  transfer(d, f, o, OP_SCATTER, record_start(zero), false);
}

static void reverse_scatter(derivation *d, frame *f, const op *o) {
  if (is_active(d, o->in) && find_cleared(d, o) < 0) {
    index_space *space = NEW(d->c, index_space, 1);
    tensor *taken = new_temporary(d, f, o->pool, printed(d->c, "%s_bar", o->pool->name));
    const view whole = view_whole(d->c, taken, space);
    value part = {.home = o->in->tensor, .leading = o->in->tensor->rank - taken->rank};
    for (int n = 0; n < part.leading; n++) part.lead[n] = o->in->start[n];
    op add = op_product(d->c, &(op){.where = o->where, .space = space}, value_view(&part, &whole), &whole, NULL);
    transfer(d, f, o, OP_GATHER, record_start(taken), false);
    const view target = add.out;
    add.out = bar_to_change(d, f, &add, &target, &add.accumulate);
    frame_add(d, f, add);
  }
  if (!o->accumulate) remember_cleared(d, o);
}

static void reverse_gather(derivation *d, frame *f, const op *o) {
  int cleared = find_cleared(d, o);
  if (cleared >= 0) forget_cleared(d, cleared);
  if (cleared >= 0 && o->map->storage == STORAGE_MAP && f->outer != NULL) {
    write_zero_record(d, frame_of(f, o->pool), o);
    cleared = -1;
  }
  transfer(d, f, o, OP_SCATTER, bar_to_read(d, f, o, &o->out), cleared < 0);
}

void reverse_transfer(derivation *d, frame *f, const op *o) {
  if (bar_mode(d, o->pool) != 0 && o->kind == OP_SCATTER) reverse_scatter(d, f, o);
  if (o->kind != OP_GATHER) return;
  if (bar_mode(d, o->pool) != 0 && !bar_is_zero(d, o, &o->out)) reverse_gather(d, f, o);
  bar_clear(d, o, &o->out);
}

void transfers_end(derivation *d, frame *body) {
  for (const op *o = d->cleared.at; o < d->cleared.at + d->cleared.count; o++) {
    if (bar_mode(d, o->pool) == MODE_READ) continue;
    if (o->map->storage == STORAGE_MAP) {
      write_zero_record(d, body, o);
      continue;
    }
    frame loop;
    frame_open(d, body, o->region, false, &loop);
    write_zero_record(d, &loop, o);
    frame_close(d, &loop);
  }
}
