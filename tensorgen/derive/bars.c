/* The bars of tensors. Every entry starts at 0, and is 0 again once the write that made the primal's entry has been
 * reversed. Those zeros are only remembered: the first addition to them becomes a plain write. */
#include "derive/derivation.h"

#include <string.h>

static bar *bar_of(derivation *d, frame *f, const tensor *primal) {
  bar *b = &d->bars[primal->id];
  if (b->tensor == NULL)
    b->tensor = new_temporary(d, frame_of(f, primal), primal, printed(d->c, "%s_bar", primal->name));
  return b;
}

void bars_begin(derivation *d, frame *body) {
  d->bars = NEW(d->c, bar, d->primal.tensors.count);
  for (int i = 0; i < d->primal.tensors.count; i++) {
    const tensor *t = d->primal.tensors.at[i];
    spend(d->c, d->request->where, t->size);
    if (d->active[i]) d->bars[i].zero = memset(NEW(d->c, uint8_t, t->size), 1, (size_t)t->size);
  }
  for (const descriptor *a = d->request->active.at; a < d->request->active.at + d->request->active.count; a++) {
    bar *b = &d->bars[a->data->id];
    tensor *argument = new_argument(d, a->data, printed(d->c, "%s_bar", a->data->name));
    b->tensor = argument;
    argument->nonzero = NULL;
    argument->adjoint_of = a->data->name;
    if (argument->storage == STORAGE_POOL) continue;
    describe(d, argument, NULL, a->mode);
    memset(b->zero, a->mode == MODE_WRITE, (size_t)argument->size);
    if (a->mode != MODE_READ) continue;
    b->tensor = new_temporary(d, body, argument, argument->name);
    frame_copy(d, body, b->tensor, &(value){.home = argument});
  }
}

/* Writes zeros to a box that begins at an entry. The box grows, a dimension at a time, while it holds only remembered
 * zeros. */
static void write_box(derivation *d, frame *f, const bar *b, int address) {
  index_space *space = NEW(d->c, index_space, 1);
  op o = {.kind = OP_PRODUCT, .where = b->tensor->where, .space = space, .out = view_whole(d->c, b->tensor, space)};
  for (int n = b->tensor->rank - 1; n >= 0; address /= b->tensor->extent[n--]) {
    o.out.start[n] = address % b->tensor->extent[n];
    space->extent[n] = 1;
  }
  for (int n = b->tensor->rank - 1; n >= 0; n--) {
    do {
      spend(d->c, o.where, index_volume(space, view_indices(&o.out)));
      space->extent[n]++;
    } while (o.out.start[n] + space->extent[n] <= b->tensor->extent[n] && !op_any(&o, &o.out, b->zero, 0));
    space->extent[n]--;
  }
  op_mark(&o, &o.out, b->zero, 0);
  frame_add(d, f, o);
}

typedef struct zeroing {
  derivation *d;
  frame *f;
  const bar *b;
} zeroing;

static void write_zero(void *data, int address) {
  const zeroing *z = data;
  if (z->b->zero[address]) write_box(z->d, z->f, z->b, address);
}

bool bar_is_zero(const derivation *d, const op *o, const view *primal) {
  return !is_active(d, primal) || !op_any(o, primal, d->bars[primal->tensor->id].zero, 0);
}

view bar_to_read(derivation *d, frame *f, const op *o, const view *primal) {
  const bar *b = bar_of(d, f, primal->tensor);
  op_visit(o, primal, write_zero, &(zeroing){d, frame_of(f, primal->tensor), b});
  view v = *primal;
  v.tensor = b->tensor;
  return v;
}

/* A block may run any number of times, so it can only add to what lives outside it. */
view bar_to_change(derivation *d, frame *f, const op *o, const view *primal, bool *accumulate) {
  *accumulate = !bar_is_zero(d, o, primal) || frame_of(f, primal->tensor) != f;
  if (!*accumulate) op_mark(o, primal, d->bars[primal->tensor->id].zero, 0);
  return bar_to_read(d, f, o, primal);
}

/* A round adds to the bars of what it reads. Those of what it also changes may then be other than 0 in the next. */
void bars_enter_loop(derivation *d, frame *outer, int region) {
  const op *first = &d->primal.ops.at[d->blocks[region].first], *last = &d->primal.ops.at[d->blocks[region].last];
  for (const op *o = first + 1; o < last; o++) {
    if (!op_computes(o) || o->out.tensor->region == region || !is_active(d, &o->out)) continue;
    spend(d->c, o->where, last - first);
    bool read = false;
    for (const op *other = first + 1; other < last; other++) {
      for (int n = 0; n < other->inputs; n++) read |= views_overlap(&other->in[n], other->space, &o->out, o->space);
    }
    if (read) bar_to_read(d, outer, o, &o->out);
  }
}

void bar_clear(derivation *d, const op *o, const view *primal) {
  if (is_active(d, primal)) op_mark(o, primal, d->bars[primal->tensor->id].zero, 1);
}

void bars_end(derivation *d, frame *body) {
  for (const descriptor *a = d->request->active.at; a < d->request->active.at + d->request->active.count; a++) {
    if (a->data->storage != STORAGE_BATCHED || a->mode == MODE_READ) continue;
    for (int address = 0; address < a->data->size; address++)
      write_zero(&(zeroing){d, body, &d->bars[a->data->id]}, address);
  }
}
