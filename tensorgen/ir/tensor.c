#include "ir/tensor.h"

int index_list(index_set set, int indices[MAX_INDICES]) {
  int count = 0;
  for (; set != 0; set &= set - 1) indices[count++] = __builtin_ctz(set);
  return count;
}

int64_t index_volume(const index_space *space, index_set set) {
  const int64_t most = INT64_C(1) << 40;
  int64_t volume = 1;
  for (; set != 0; set &= set - 1) {
    const int extent = space->extent[__builtin_ctz(set)];
    if (volume > most / extent) return most;
    volume *= extent;
  }
  return volume;
}

bool point_next(const index_space *space, index_set set, point *p) {
  while (set != 0) {
    const int index = MAX_INDICES - 1 - __builtin_clz(set);
    if (++p->at[index] < space->extent[index]) return true;
    p->at[index] = 0;
    set &= ~index_bit(index);
  }
  return false;
}

tensor *tensor_new(context *c, place where, const char *name, storage kind, int rank, const int *extent) {
  if (rank > MAX_RANK) refuse(c, where, "a tensor of rank %d is needed here; the limit is %d", rank, MAX_RANK);
  tensor *t = NEW(c, tensor, 1);
  *t = (tensor){.name = name, .where = where, .storage = kind, .rank = rank, .size = 1, .id = -1, .offset = -1};
  for (int d = 0; d < rank; d++) {
    if (extent[d] > MAX_TENSOR_SIZE / t->size) {
      refuse(c, where, "a tensor of more than %d entries is needed here; that is the limit", MAX_TENSOR_SIZE);
    }
    t->extent[d] = extent[d];
    t->size *= extent[d];
  }
  spend(c, where, t->size);
  if (kind == STORAGE_CONSTANT) t->values = NEW(c, double, t->size);
  return t;
}

tensor *tensor_scalar(context *c, double value) {
  tensor *t = tensor_new(c, (place){0}, NULL, STORAGE_CONSTANT, 0, NULL);
  t->values[0] = value;
  tensor_mark_nonzeros(c, t);
  return t;
}

int tensor_stride(const tensor *t, int dimension) {
  int stride = 1;
  for (int d = dimension + 1; d < t->rank; d++) stride *= t->extent[d];
  return stride;
}

int tensor_embed(const tensor *t, const tensor *part, int address) {
  int embedded = 0;
  for (int d = part->rank - 1, stride = 1; d >= 0; address /= part->extent[d], d--) {
    embedded += address % part->extent[d] * stride;
    stride *= t->extent[t->rank - part->rank + d];
  }
  return embedded;
}

void tensor_mark_nonzeros(context *c, tensor *constant) {
  constant->nonzero = NEW(c, uint8_t, constant->size);
  for (int i = 0; i < constant->size; i++) constant->nonzero[i] = constant->values[i] != 0;
}

view view_new(context *c, place where, storage kind, const index_space *space, int rank, const int *indices) {
  int extent[MAX_INDICES] = {0};
  for (int d = 0; d < rank; d++) extent[d] = space->extent[indices[d]];
  view v = {.tensor = tensor_new(c, where, NULL, kind, rank, extent)};
  for (int d = 0; d < rank; d++) v.index[d] = indices[d];
  return v;
}

view view_whole(context *c, tensor *t, index_space *space) {
  view v = {.tensor = t};
  for (int d = 0; d < t->rank; d++) {
    v.index[d] = space->count++;
    space->extent[v.index[d]] = t->extent[d];
    space->name[v.index[d]] = printed(c, "%c", 'a' + d);
  }
  return v;
}

index_set view_indices(const view *v) {
  index_set set = 0;
  for (int d = 0; d < v->tensor->rank; d++) {
    if (v->index[d] != NO_INDEX) set |= index_bit(v->index[d]);
  }
  return set;
}

int view_address(const view *v, const point *p) {
  int address = 0;
  for (int d = 0; d < v->tensor->rank; d++) {
    address = address * v->tensor->extent[d] + v->start[d] + (v->index[d] == NO_INDEX ? 0 : p->at[v->index[d]]);
  }
  return address;
}

int view_step(const view *v, int index) {
  int step = 0;
  for (int d = 0; d < v->tensor->rank; d++) step = step * v->tensor->extent[d] + (v->index[d] == index);
  return step;
}

int view_end(const view *v, const index_space *space, int dimension) {
  return v->start[dimension] + (v->index[dimension] == NO_INDEX ? 1 : space->extent[v->index[dimension]]);
}

bool views_overlap(const view *a, const index_space *of_a, const view *b, const index_space *of_b) {
  if (a->tensor != b->tensor) return false;
  for (int d = 0; d < a->tensor->rank; d++) {
    if (view_end(a, of_a, d) <= b->start[d] || view_end(b, of_b, d) <= a->start[d]) return false;
  }
  return true;
}
