#include "ir/op.h"

index_set op_indices(const op *o) {
  index_set set = view_indices(&o->out);
  for (int i = 0; i < o->inputs; i++) set |= view_indices(&o->in[i]);
  return set;
}

op op_product(context *c, const op *like, view out, const view *a, const view *b) {
  op o = {.kind = OP_PRODUCT, .where = like->where, .space = like->space, .region = like->region, .scale = 1};
  o.out = out;
  o.in = NEW(c, view, 2);
  o.in[o.inputs++] = *a;
  if (b != NULL) o.in[o.inputs++] = *b;
  return o;
}

/* The checks and passes visit each entry of each view a few times. */
void op_spend(context *c, const op *o) {
  enum { STEPS_PER_OP = 5000, STEPS_PER_ENTRY = 8 };
  int64_t entries = o->pool != NULL ? o->pool->size : 0;
  for (int n = 0; op_computes(o) && n <= o->inputs; n++) entries += index_volume(o->space, view_indices(op_view(o, n)));
  spend(c, o->where, STEPS_PER_OP + STEPS_PER_ENTRY * entries);
}

int op_constant_input(const op *o) {
  for (int i = 0; i < o->inputs; i++) {
    if (view_is_constant(&o->in[i])) return i;
  }
  return -1;
}

void op_visit(const op *o, const view *v, void (*visit)(void *data, int address), void *data) {
  point p = {{0}};
  if (o->pool != NULL) {
    for (int i = 0; i < o->pool->size; i++) visit(data, view_origin(v) + tensor_embed(v->tensor, o->pool, i));
    return;
  }
  const index_set indices = view_indices(v);
  do visit(data, view_address(v, &p));
  while (point_next(o->space, indices, &p));
}

typedef struct marking {
  uint8_t *flags;
  const uint8_t *known;
  uint8_t value;
  bool found;
} marking;

static void mark(void *data, int address) {
  marking *m = data;
  m->flags[address] = m->value;
}

static void find(void *data, int address) {
  marking *m = data;
  m->found |= m->known[address] == m->value;
}

void op_mark(const op *o, const view *v, uint8_t *flags, uint8_t value) {
  op_visit(o, v, mark, &(marking){.flags = flags, .value = value});
}

bool op_any(const op *o, const view *v, const uint8_t *flags, uint8_t value) {
  marking m = {.known = flags, .value = value};
  op_visit(o, v, find, &m);
  return m.found;
}
