#include "derive/derive.h"

#include "derive/derivation.h"
#include "passes/passes.h"

/* The operations after `first` and before `end`. */
static void reverse_block(derivation *d, frame *f, int first, int end) {
  for (int i = end - 1; i > first; i--) {
    const op *o = &d->primal.ops.at[i];
    op_spend(d->c, o);
    if (op_computes(o)) reverse_computation(d, f, i);
    if (o->pool != NULL) reverse_transfer(d, f, o);
    if (o->kind != OP_END) continue;
    frame inner;
    frame_open(d, f, o->region, true, &inner);
    if (inner.mark.kind == OP_EACH) bars_enter_loop(d, f, o->region);
    reverse_block(d, &inner, d->blocks[o->region].first, i);
    frame_close(d, &inner);
    i = d->blocks[o->region].first;
  }
}

/* The bars come as they were named. The primal's arguments follow in its order, whichever was needed first. */
static void number_tensors(derivation *d) {
  d->made->tensors.count = d->request->active.count;
  for (int i = 0; i < d->primal.argument_count; i++) {
    if (d->given[i] != NULL) kernel_adopt(d->c, d->made, d->given[i]);
  }
  for (int i = 0; i < d->temporaries.count; i++) kernel_adopt(d->c, d->made, d->temporaries.at[i]);
}

static kernel *derive(context *c, const adjoint_request *request) {
  derivation d = {.c = c, .request = request, .primal = *request->primal, .made = NEW(c, kernel, 1)};
  *d.made = (kernel){.name = request->name, .where = request->where, .derived = true};
  d.given = NEW(c, tensor *, d.primal.argument_count);
  /* What is done with coefficients first is then reversed last, and parts no two operations that could fuse. */
  hoist_coefficients(c, &d.primal);
  find_blocks(&d);
  find_activity(&d);
  find_tapes(&d);

  frame body = {0};
  bars_begin(&d, &body);
  transfers_begin(&d);
  reverse_block(&d, &body, -1, d.primal.ops.count);
  transfers_end(&d, &body);
  bars_end(&d, &body);
  frame_flush(&d, &body);
  d.made->ops = body.ops;
  number_tensors(&d);
  refuse_singularities(c, d.made);
  return d.made;
}

void derive_adjoints(context *c, program *p) {
  for (int i = 0; i < p->adjoints.count; i++) {
    kernel *made = derive(c, &p->adjoints.at[i]);
    PUSH(c, p->kernels, made);
  }
}
