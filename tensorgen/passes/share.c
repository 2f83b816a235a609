/* Lays out a GPU block's shared memory.
 *
 * An argument that would cross from device memory more than once is copied to a temporary at the start, and back at
 * the end, the smallest first and as long as two blocks can stay resident. Each temporary's extents are padded to make
 * its strides odd: threads that step along any one dimension then reach different banks. */
#include "passes/footprint.h"
#include "passes/occupancy.h"
#include "passes/passes.h"

static void pad(context *c, tensor *t) {
  const tensor old = *t;
  int extent[MAX_RANK];
  for (int d = 0; d < t->rank; d++) extent[d] = d == 0 ? t->extent[d] : t->extent[d] | 1;
  const tensor *padded = tensor_new(c, t->where, t->name, t->storage, t->rank, extent);
  t->size = padded->size;
  for (int d = 0; d < t->rank; d++) t->extent[d] = extent[d];
  if (old.nonzero == NULL) return;
  t->nonzero = NEW(c, uint8_t, t->size);
  for (int i = 0; i < old.size; i++) t->nonzero[tensor_embed(t, &old, i)] = old.nonzero[i];
}

typedef struct traffic {
  int64_t loads, stores;
} traffic;

static void count_access(void *data, const tensor *t, int address, bool write) {
  (void)address;
  traffic *of = &((traffic *)data)[t->id];
  ++*(write ? &of->stores : &of->loads);
}

/* Runs the later passes on a copy, and returns the scratch that it needs. */
static int try_unshared(context *c, const kernel *k, traffic *by_tensor) {
  kernel trial = *k;
  fuse_stages(c, &trial);
  unroll_stages(c, &trial);
  schedule_stages(c, &trial);
  colour_temporaries(c, &trial);
  for (int i = 0; i < trial.stages.count; i++) {
    if (trial.stages.at[i].ops->region == 0) stage_visit(c, &trial.stages.at[i], count_access, by_tensor);
  }
  for (int i = 0; i < k->tensors.count; i++) k->tensors.at[i]->offset = -1;
  return trial.scratch;
}

static tensor *smallest_repeated(const kernel *k, const traffic *by_tensor) {
  tensor *best = NULL;
  for (int i = 0; i < k->argument_count; i++) {
    tensor *t = k->tensors.at[i];
    const bool repeated =
        t->storage == STORAGE_BATCHED && (by_tensor[i].loads > t->size || by_tensor[i].stores > t->size);
    if (repeated && (best == NULL || t->size < best->size)) best = t;
  }
  return best;
}

static void redirect(kernel *k, const tensor *from, tensor *to) {
  for (int i = 0; i < k->ops.count; i++) {
    op *o = &k->ops.at[i];
    if (o->out.tensor == from) o->out.tensor = to;
    for (int n = 0; n < o->inputs; n++) {
      if (o->in[n].tensor == from) o->in[n].tensor = to;
    }
  }
}

static op copy_of(context *c, tensor *to, tensor *from, tensor *shape) {
  index_space *space = NEW(c, index_space, 1);
  view out = view_whole(c, shape, space);
  view in = out;
  out.tensor = to;
  in.tensor = from;
  return op_product(c, &(op){.where = shape->where, .space = space}, out, &in, NULL);
}

void share_memory(context *c, kernel *k) {
  for (int i = k->argument_count; i < k->tensors.count; i++) pad(c, k->tensors.at[i]);
  traffic *by_tensor = NEW(c, traffic, k->tensors.count);
  int unshared = try_unshared(c, k, by_tensor);
  k->is_cramped = !fits_at_narrowest(k, unshared);
  if (k->is_cramped) {
    by_tensor = NEW(c, traffic, k->tensors.count);
    unshared = try_unshared(c, k, by_tensor);
  }
  narrow_to_fit(k, unshared);
  int room = room_for_two(k) - unshared;
  op_list before = {0}, after = {0};
  for (tensor *t = smallest_repeated(k, by_tensor); t != NULL; t = smallest_repeated(k, by_tensor)) {
    by_tensor[t->id] = (traffic){0};
    tensor *copy = tensor_new(c, t->where, t->name, STORAGE_TEMPORARY, t->rank, t->extent);
    copy->nonzero = t->nonzero;
    pad(c, copy);
    room -= copy->size;
    if (room < 0) break;
    redirect(k, t, kernel_adopt(c, k, copy));
    const access_mode mode = kernel_descriptor(k, t, NULL)->mode;
    if (mode != MODE_WRITE) PUSH(c, before, copy_of(c, copy, t, t));
    if (mode != MODE_READ) PUSH(c, after, copy_of(c, t, copy, t));
  }
  for (int i = 0; i < k->ops.count; i++) PUSH(c, before, k->ops.at[i]);
  for (int i = 0; i < after.count; i++) PUSH(c, before, after.at[i]);
  k->ops = before;
}
