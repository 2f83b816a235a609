#include "ir/program.h"

#include <string.h>

tensor *kernel_adopt(context *c, kernel *k, tensor *t) {
  t->id = k->tensors.count;
  if (t->name == NULL) t->name = "t";
  PUSH(c, k->tensors, t);
  return t;
}

view kernel_temporary(context *c, kernel *k, const op *like, int rank, const int *indices) {
  const view v = view_new(c, like->where, STORAGE_TEMPORARY, like->space, rank, indices);
  kernel_adopt(c, k, v.tensor)->region = like->region;
  return v;
}

void kernel_place(context *c, kernel *k, tensor *t, int offset) {
  if (t->size > INT32_MAX - offset) refuse(c, t->where, "the temporaries of kernel '%s' are too large", k->name);
  t->offset = offset;
  if (offset + t->size > k->scratch) k->scratch = offset + t->size;
}

const descriptor *kernel_descriptor(const kernel *k, const tensor *data, const tensor *map) {
  for (int i = 0; i < k->descriptors.count; i++) {
    if (k->descriptors.at[i].data == data && k->descriptors.at[i].map == map) return &k->descriptors.at[i];
  }
  return NULL;
}

bool kernel_changes(const kernel *k, const tensor *t) {
  for (int i = 0; i < k->descriptors.count; i++) {
    if (k->descriptors.at[i].data == t && k->descriptors.at[i].mode != MODE_READ) return true;
  }
  return t->storage == STORAGE_TEMPORARY;
}

static const char *const mode_names[] = {
    "", "read", "write", "readwrite", "increment", [MODE_MIN] = "min", [MODE_MAX] = "max"};

const char *mode_name(access_mode mode) { return mode_names[mode]; }

access_mode mode_called(const char *name) {
  for (access_mode mode = MODE_READ; mode <= MODE_MAX; mode++) {
    if (mode_names[mode] != NULL && strcmp(name, mode_names[mode]) == 0) return mode;
  }
  return 0;
}

const char *storage_name(storage kind) {
  static const char *const names[] = {"const", "local", "batched", "shared", "pool", "map", "list"};
  return names[kind];
}

static const char *view_fault(const kernel *k, const op *o, const view *v) {
  const tensor *t = v->tensor;
  if (t->storage != STORAGE_CONSTANT && (t->id < 0 || t->id >= k->tensors.count || k->tensors.at[t->id] != t)) {
    return "a tensor is not the kernel's";
  }
  for (int d = 0; d < t->rank; d++) {
    if (v->start[d] < 0 || view_end(v, o->space, d) > t->extent[d]) return "a view leaves its tensor";
  }
  return NULL;
}

static const char *op_fault(const kernel *k, const op *o) {
  if (!op_computes(o)) return NULL;
  if (!kernel_changes(k, o->out.tensor)) return "an output is read-only";
  const char *fault = view_fault(k, o, &o->out);
  for (int i = 0; i < o->inputs && fault == NULL; i++) {
    fault = views_overlap(&o->in[i], o->space, &o->out, o->space) ? "an input overlaps the output"
                                                                  : view_fault(k, o, &o->in[i]);
  }
  return fault;
}

void kernel_verify(context *c, const kernel *k, const char *pass) {
  for (int i = 0; i < k->ops.count; i++) {
    const char *fault = op_fault(k, &k->ops.at[i]);
    if (fault != NULL) refuse(c, k->ops.at[i].where, "tensorgen is at fault: after '%s', %s", pass, fault);
  }
}

int region_end(const kernel *k, int at) {
  const op *opening = k->stages.at[at].ops;
  if (opening->kind != OP_WHEN && opening->kind != OP_EACH) return at;
  while (k->stages.at[at].ops->kind != OP_END || k->stages.at[at].ops->region != opening->region) at++;
  return at;
}
