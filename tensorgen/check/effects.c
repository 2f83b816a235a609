/* Checks what a kernel reads and writes: nothing is read before it is written, the descriptors are true, and a block
 * under `when` or `each` leaves alone an element that has no entry, or whose condition is 0. That last rule lets a back
 * end run such a block for a whole vector of elements as soon as one of them needs it. */
#include "check/checker.h"

#include <string.h>

typedef struct effects {
  context *c;
  const kernel *k;
  uint8_t **written;       /* By tensor: a flag for each entry, or NULL if the caller gives them all. */
  bool *may_be_nonzero;    /* By tensor: for an element that its block must leave alone. */
  unsigned *used;          /* By descriptor: the modes seen. */
  const tensor *condition; /* That of the open `when` on a number, or NULL. */
  int each;                /* The region of the open `each`, or 0. */
} effects;

static void use(effects *e, const op *o, const tensor *data, const tensor *map, access_mode mode) {
  if (data->storage < STORAGE_BATCHED) return;
  const descriptor *d = kernel_descriptor(e->k, data, map);
  if (d == NULL)
    refuse(e->c, o->where, "kernel '%s' does not declare '%s via %s'", e->k->name, data->name,
           map != NULL ? map->name : "");
  if (mode != d->mode && mode_takes_extreme(mode)) {
    refuse(e->c, o->where, "'%s=' needs '%s' declared as '%s', and kernel '%s' declares it as '%s'", mode_name(mode),
           data->name, mode_name(mode), e->k->name, mode_name(d->mode));
  }
  if (mode != d->mode && mode_takes_extreme(d->mode)) {
    refuse(e->c, o->where, "kernel '%s' declares '%s' as '%s', so it takes only '%s='", e->k->name, data->name,
           mode_name(d->mode), mode_name(d->mode));
  }
  if (mode == MODE_INCREMENT && d->mode != MODE_INCREMENT) {
    /* A direct argument may be added to once it has been written. */
    mode = map == NULL && d->mode == MODE_WRITE ? MODE_WRITE : MODE_READWRITE;
  }
  if (mode == MODE_READ && map == NULL && d->mode == MODE_WRITE) return;
  if ((mode & ~d->mode) != 0) {
    refuse(e->c, o->where, "this %s '%s', which kernel '%s' declares as '%s'", mode == MODE_READ ? "reads" : "writes",
           data->name, e->k->name, mode_name(d->mode));
  }
  e->used[d - e->k->descriptors.at] |= mode;
}

static void require_written(const effects *e, const op *o, const view *v) {
  const uint8_t *written = view_is_constant(v) ? NULL : e->written[v->tensor->id];
  if (written == NULL || !op_any(o, v, written, 0)) return;
  if (o->kind == OP_SCATTER) refuse(e->c, o->where, "a record of '%s' must be written whole", o->pool->name);
  refuse(e->c, o->where, "this reads entries of '%s' that have not been written", v->tensor->name);
}

/* Whether the result is 0 for an element that the innermost block must leave alone. */
static bool vanishes(const effects *e, const op *o) {
  if (o->kind == OP_GATHER) return o->map->storage == STORAGE_LIST && e->condition == NULL;
  for (int i = 0; o->kind == OP_PRODUCT && i < o->inputs; i++) {
    const tensor *t = o->in[i].tensor;
    if (t == e->condition) return true;
    if (t->storage == STORAGE_TEMPORARY && t->region == o->region && !e->may_be_nonzero[t->id]) return true;
  }
  return false;
}

static void check_output(effects *e, const op *o) {
  const tensor *t = o->out.tensor;
  if (t->storage == STORAGE_CONSTANT) refuse(e->c, o->where, "'%s' is a constant", t->name);
  use(e, o, t, NULL, o->accumulate ? MODE_INCREMENT : MODE_WRITE);
  if (o->accumulate) require_written(e, o, &o->out);
  if (e->written[t->id] != NULL) op_mark(o, &o->out, e->written[t->id], 1);
  if (t->region != o->region && !(o->accumulate && vanishes(e, o))) {
    if (e->condition != NULL) {
      refuse(e->c, o->where, "this would change '%s' where '%s' is 0; add terms that have that as a factor", t->name,
             e->condition->name);
    }
    refuse(e->c, o->where,
           "this would change '%s' for elements that have no entry; inside 'each', add terms with a factor read "
           "through the entry",
           t->name);
  }
  e->may_be_nonzero[t->id] |= !vanishes(e, o);
}

static void check_mark(effects *e, const op *o) {
  if (!op_marks_condition(o)) {
    e->each = o->kind == OP_EACH ? o->region : 0;
    return;
  }
  const tensor *t = e->condition = o->kind == OP_WHEN ? o->in->tensor : NULL;
  if (t != NULL && e->each != 0 && (t->region != e->each || e->may_be_nonzero[t->id]))
    refuse(e->c, o->where, "inside 'each', the condition '%s' needs a factor read through the entry", t->name);
}

static access_mode scatter_mode(const op *o) {
  if (op_scatters_extreme(o)) return mode_called(o->function->name);
  return o->accumulate ? MODE_INCREMENT : MODE_WRITE;
}

static void check_op(effects *e, const op *o) {
  for (int i = 0; i < o->inputs; i++) {
    use(e, o, o->in[i].tensor, NULL, MODE_READ);
    require_written(e, o, &o->in[i]);
  }
  if (o->kind >= OP_WHEN) check_mark(e, o);
  if (o->kind == OP_SCATTER && e->condition != NULL)
    refuse(e->c, o->where, "a pool cannot be written under a condition; add to a temporary, and write that afterwards");
  if (o->kind == OP_GATHER) use(e, o, o->pool, o->map, MODE_READ);
  if (o->kind == OP_SCATTER) use(e, o, o->pool, o->map, scatter_mode(o));
  if (o->kind == OP_SCATTER && o->region != 0 && o->map->storage != STORAGE_LIST) {
    refuse(e->c, o->where, "inside 'when' and 'each', a pool is written through the list's entry");
  }
  if (o->out.tensor != NULL) check_output(e, o);
}

static void check_descriptor_is_true(const effects *e, int number) {
  const descriptor *d = &e->k->descriptors.at[number];
  const char *name = d->map == NULL ? d->data->name : printed(e->c, "%s via %s", d->data->name, d->map->name);
  if (e->used[number] == 0) refuse(e->c, d->where, "kernel '%s' never uses '%s'; remove it", e->k->name, name);
  if (d->mode == MODE_READWRITE && e->used[number] == MODE_READ) {
    refuse(e->c, d->where, "kernel '%s' never writes '%s'; declare it 'read'", e->k->name, name);
  }
  const uint8_t *written = e->written[d->data->id];
  if (written != NULL && memchr(written, 0, (size_t)d->data->size) != NULL) {
    refuse(e->c, d->where, "kernel '%s' leaves part of '%s' unwritten; declare it 'readwrite'", e->k->name, name);
  }
}

void check_effects(context *c, const kernel *k) {
  const int count = k->tensors.count;
  effects e = {c, k, NEW(c, uint8_t *, count), NEW(c, bool, count), NEW(c, unsigned, k->descriptors.count), NULL, 0};
  for (int i = 0; i < count; i++) {
    const tensor *t = k->tensors.at[i];
    const descriptor *d = kernel_descriptor(k, t, NULL);
    if (t->storage == STORAGE_TEMPORARY || (d != NULL && d->mode == MODE_WRITE))
      e.written[i] = NEW(c, uint8_t, t->size);
  }
  for (int i = 0; i < k->ops.count; i++) check_op(&e, &k->ops.at[i]);
  for (int i = 0; i < k->descriptors.count; i++) check_descriptor_is_true(&e, i);
}
