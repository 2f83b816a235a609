/* Works out a primal value again, just where it is needed. A `local` is kept once it has been, and the temporaries
 * that went into it are not: they are cheaper to repeat in the loop that needs them than to store. */
#include "derive/derivation.h"

static bool writes(const op *o, const tensor *t) { return o->out.tensor == t; }

static int version_at(const derivation *d, const tensor *t, int position) {
  int version = 0;
  spend(d->c, t->where, position);
  for (int i = 0; i < position; i++) version += writes(&d->primal.ops.at[i], t);
  return version;
}

/* Whether an operation copies all of a tensor, in its order, to the last dimensions of its output. */
static bool copies_whole(const op *o) {
  if (o->kind != OP_PRODUCT || o->inputs != 1 || o->scale != 1 || o->accumulate || view_is_constant(o->in))
    return false;
  const tensor *from = o->in->tensor;
  const int leading = o->out.tensor->rank - from->rank;
  bool whole = leading >= 0 && index_volume(o->space, op_indices(o)) == from->size &&
               index_volume(o->space, view_indices(o->in)) == from->size;
  for (int n = 0; n < from->rank && whole; n++) {
    whole = o->in->index[n] == o->out.index[leading + n] && o->out.tensor->extent[leading + n] == from->extent[n];
  }
  return whole;
}

static void add_tape(derivation *d, int position) {
  const op *o = &d->primal.ops.at[position];
  bool alone = true;
  spend(d->c, o->where, d->primal.ops.count);
  for (const op *other = d->primal.ops.at; other < d->primal.ops.at + d->primal.ops.count; other++)
    alone &= other == o || !views_overlap(&other->out, other->space, &o->out, o->space);
  if (!alone || !copies_whole(o))
    refuse(d->c, o->where, "each part of the tape '%s' must be written once, as a plain copy of a whole tensor",
           o->out.tensor->name);
  const tensor *copied = o->in->tensor;
  value v = {.primal = copied, .version = version_at(d, copied, position), .home = o->out.tensor};
  v.leading = v.home->rank - copied->rank;
  for (int n = 0; n < v.leading; n++) v.lead[n] = o->out.start[n];
  PUSH(d->c, d->tapes, v);
}

void find_tapes(derivation *d) {
  spend(d->c, d->request->where, (int64_t)d->primal.ops.count * d->request->tapes.count);
  for (int i = 0; i < d->primal.ops.count; i++) {
    for (int n = 0; n < d->request->tapes.count; n++) {
      if (writes(&d->primal.ops.at[i], d->request->tapes.at[n].data)) add_tape(d, i);
    }
  }
}

/* The latest version, up to this one, that the caller gives: on a tape, or as the argument was before the primal ran.
 * Its home is NULL if there is none. */
static value latest_given(derivation *d, const tensor *t, int version) {
  const descriptor *direct = kernel_descriptor(&d->primal, t, NULL);
  value best = {.primal = t, .home = direct != NULL && direct->mode != MODE_WRITE ? d->primal.tensors.at[t->id] : NULL};
  for (const value *tape = d->tapes.at; tape < d->tapes.at + d->tapes.count; tape++) {
    if (tape->primal == t && tape->version <= version && tape->version >= best.version) best = *tape;
  }
  if (best.home != NULL) best.home = given_argument(d, best.home);
  return best;
}

static void replay_gather(derivation *d, int position, op *copy) {
  const op *o = &d->primal.ops.at[position];
  spend(d->c, o->where, d->primal.ops.count);
  for (const op *other = d->primal.ops.at; other < d->primal.ops.at + d->primal.ops.count; other++) {
    if (!may_read_back(d, o, other)) continue;
    refuse(d->c, o->where,
           "the adjoint needs this record of '%s', which the kernel may have written before; use what was written, or "
           "read it first",
           o->pool->name);
  }
  copy->pool = given_argument(d, o->pool);
  copy->map = given_argument(d, o->map);
  describe(d, copy->pool, copy->map, MODE_READ);
}

/* Repeats one write into `home`, within blocks like the primal's. */
static void replay_write(derivation *d, frame *f, int position, tensor *home) {
  const op *o = &d->primal.ops.at[position];
  if (f->primal_region != o->region) {
    int next = o->region;
    while (d->blocks[next].outer != f->primal_region) next = d->blocks[next].outer;
    frame inner;
    frame_open(d, f, next, false, &inner);
    replay_write(d, &inner, position, home);
    frame_close(d, &inner);
    return;
  }
  op copy = *o;
  copy.out.tensor = home;
  copy.in = NEW(d->c, view, o->inputs);
  for (int n = 0; n < o->inputs; n++) copy.in[n] = replay(d, f, &o->in[n], position);
  if (o->kind == OP_GATHER) replay_gather(d, position, &copy);
  frame_add(d, f, copy);
}

static value rebuild(derivation *d, frame *f, const tensor *t, int version) {
  const value given = latest_given(d, t, version);
  if (given.home != NULL && given.version == version) return given;
  const value v = {.primal = t, .version = version, .home = new_temporary(d, f, t, t->name)};
  const int known = f->values.count;
  if (given.home != NULL) frame_copy(d, f, v.home, &given);
  descend(d->c, t->where);
  for (int i = 0, number = 0; number < version; i++) {
    if (writes(&d->primal.ops.at[i], t) && ++number > given.version) replay_write(d, f, i, v.home);
  }
  ascend(d->c);
  int kept = known;
  for (int i = known; i < f->values.count; i++) {
    if (!t->is_local || f->values.at[i].primal->is_local) f->values.at[kept++] = f->values.at[i];
  }
  f->values.count = kept;
  PUSH(d->c, f->values, v);
  return v;
}

static void refuse_if_carried(const derivation *d, const frame *f, const tensor *t, int position) {
  const block *loop = &d->blocks[f->primal_region];
  if (f->mark.kind != OP_EACH || t->region == f->primal_region) return;
  if (version_at(d, t, loop->first) == version_at(d, t, loop->last)) return;
  refuse(
      d->c, d->primal.ops.at[position].where,
      "the adjoint needs '%s' as each round of this 'each' sees it, and the rounds change it; read it only after them",
      t->name);
}

view replay(derivation *d, frame *f, const view *primal, int position) {
  const tensor *t = primal->tensor;
  if (view_is_constant(primal)) return *primal;
  refuse_if_carried(d, f, t, position);
  frame *home = frame_of(f, t);
  const int version = version_at(d, t, position);
  for (const value *v = home->values.at; v < home->values.at + home->values.count; v++) {
    if (v->primal == t && v->version == version) return value_view(v, primal);
  }
  const value v = rebuild(d, home, t, version);
  return value_view(&v, primal);
}
