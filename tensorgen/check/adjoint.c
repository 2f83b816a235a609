/* An `adjoint` statement: which kernel to derive from, and how the adjoints of its arguments are used. */
#include "check/checker.h"

#include <string.h>

/* One that is written out in the statement itself is only derived from, so it leaves the program again. */
static const kernel *find_primal(checker *k, const scope *s, const node *n) {
  if (n->kind == NODE_KERNEL) {
    check_kernel(k, s, n);
    return k->program->kernels.at[--k->program->kernels.count];
  }
  const char *full = kernel_name(k, s, n);
  for (int i = 0; i < k->program->kernels.count; i++) {
    if (strcmp(k->program->kernels.at[i]->name, full) == 0) return k->program->kernels.at[i];
  }
  refuse(k->c, n->where, "no kernel named '%s' has been written out above", full);
}

static descriptor find_argument(const checker *k, const adjoint_request *r, const symbol *named, place where) {
  descriptor found = {.where = where};
  for (int i = 0; i < r->primal->descriptors.count; i++) {
    const descriptor *d = &r->primal->descriptors.at[i];
    if (named->kind != SYMBOL_TENSOR || named->fixed != 0 || d->data->declared != named->tensor) continue;
    found.data = d->data;
    found.mode |= d->mode;
  }
  if (found.data == NULL) refuse(k->c, where, "'%s' is not data of kernel '%s'", named->name, r->primal->name);
  bool twice = false;
  for (int i = 0; i < r->active.count; i++) twice |= r->active.at[i].data == found.data;
  for (int i = 0; i < r->tapes.count; i++) twice |= r->tapes.at[i].data == found.data;
  if (twice) refuse(k->c, where, "'%s' is described twice", named->name);
  return found;
}

static void add_active(const checker *k, adjoint_request *r, descriptor d, access_mode mode) {
  const char *name = d.data->name;
  if (d.data->storage == STORAGE_SHARED)
    refuse(k->c, d.where, "every element would add to the adjoint of '%s' at once; make it a pool", name);
  if (mode_takes_extreme(d.mode)) {
    refuse(k->c, d.where, "a %s through a map has no adjoint, as no element knows who else reached it; leave '%s' out",
           mode_name(d.mode), name);
  }
  if (mode == MODE_READ && (d.mode & MODE_READ) != 0)
    refuse(k->c, d.where, "kernel '%s' reads '%s', so its adjoint is written", r->primal->name, name);
  if ((mode == MODE_WRITE || mode == MODE_INCREMENT) && d.mode != MODE_READ)
    refuse(k->c, d.where, "kernel '%s' changes '%s', so its adjoint is read", r->primal->name, name);
  d.mode = mode;
  PUSH(k->c, r->active, d);
}

static void add_tape(const checker *k, adjoint_request *r, descriptor d) {
  if (d.data->storage != STORAGE_BATCHED || d.mode != MODE_WRITE)
    refuse(k->c, d.where, "a tape is a batched tensor that kernel '%s' declares 'write'", r->primal->name);
  PUSH(k->c, r->tapes, d);
}

static void check_descriptor(checker *k, const scope *s, const node *n, adjoint_request *r) {
  const bool tape = node_is(n, "tape");
  if (!tape && (mode_named(n) == 0 || mode_takes_extreme(mode_named(n))))
    refuse(k->c, n->where, "expected read, write, readwrite, increment or tape");
  if (child(n, 1) != NULL)
    refuse(k->c, child(n, 1)->where, "an adjoint is reached through its kernel's maps; remove 'via'");
  for (int i = 0; i < child(n, 0)->children.count; i++) {
    const node *name = child(child(n, 0), i);
    const symbol *named = look_up(k->c, s, name);
    for (const symbol *one = first_meant(named); one != NULL; one = next_meant(named, one)) {
      const descriptor d = find_argument(k, r, one, name->where);
      if (tape) {
        add_tape(k, r, d);
        one->tensor->is_tape = true;
      } else {
        add_active(k, r, d, mode_named(n));
      }
    }
  }
}

void check_adjoint(checker *k, const scope *s, const node *n) {
  adjoint_request r = {.name = new_kernel_name(k, s, child(n, 0)),
                       .where = child(n, 0)->where,
                       .primal = find_primal(k, s, child(n, 2))};
  const written_descriptors written = expand_groups(k->c, s, child(n, 1));
  for (int i = 0; i < written.count; i++) check_descriptor(k, written.at[i].scope, written.at[i].node, &r);
  if (r.active.count == 0) refuse(k->c, r.where, "name the arguments whose adjoints are wanted");
  PUSH(k->c, k->program->adjoints, r);
}
