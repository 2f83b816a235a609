#include "binding/array.h"

#include <string.h>

typedef union item {
  char bytes[8];
  double f8;
  float f4;
  int8_t i1;
  int16_t i2;
  int32_t i4;
  int64_t i8;
  uint8_t u1;
  uint16_t u2;
  uint32_t u4;
  uint64_t u8;
} item;

bool array_is_integer(const tg_array *a) {
  const int n = a->item_bytes;
  return (a->kind == 'i' || a->kind == 'u') && (n == 1 || n == 2 || n == 4 || n == 8);
}

bool array_is_number(const tg_array *a) {
  if (a->kind == 'f') return a->item_bytes == sizeof(float) || a->item_bytes == sizeof(double);
  return array_is_integer(a) || (a->kind == 'b' && a->item_bytes == 1);
}

bool array_is_plain(const tg_array *a) {
  bool plain = a->kind == 'f' && a->item_bytes == sizeof(double) && !a->swapped;
  int64_t step = sizeof(double);
  for (int d = a->rank - 1; d >= 0 && plain; step *= a->shape[d--]) plain = a->shape[d] == 1 || a->strides[d] == step;
  return plain && (uintptr_t)a->data % _Alignof(double) == 0;
}

bool array_repeats(const tg_array *a) {
  bool repeats = false;
  for (int d = 0; d < a->rank; d++) {
    if (a->shape[d] == 0) return false;
    repeats |= a->shape[d] > 1 && a->strides[d] == 0;
  }
  return repeats;
}

/* Returns the entry that the cursor leaves. */
static char *advance(array_cursor *c) {
  const tg_array *a = c->array;
  char *entry = a->data + c->offset;
  for (int d = a->rank - 1; d >= 0; d--) {
    c->offset += a->strides[d];
    if (++c->position[d] < a->shape[d]) break;
    c->offset -= a->strides[d] * a->shape[d];
    c->position[d] = 0;
  }
  return entry;
}

static void copy_item(const tg_array *a, char *to, const char *from) {
  if (a->swapped) {
    for (int i = 0; i < a->item_bytes; i++) to[i] = from[a->item_bytes - 1 - i];
  } else if (a->item_bytes == 8) {
    memcpy(to, from, 8); /* A fixed size needs no call. */
  } else if (a->item_bytes == 4) {
    memcpy(to, from, 4);
  } else {
    memcpy(to, from, (size_t)a->item_bytes);
  }
}

double array_take(array_cursor *c) {
  const tg_array *a = c->array;
  item x = {{0}};
  copy_item(a, x.bytes, advance(c));
  if (a->kind == 'f') return a->item_bytes == sizeof(double) ? x.f8 : x.f4;
  const bool has_sign = a->kind == 'i';
  switch (a->item_bytes) {
  case 1: return has_sign ? (double)x.i1 : (double)x.u1;
  case 2: return has_sign ? (double)x.i2 : (double)x.u2;
  case 4: return has_sign ? (double)x.i4 : (double)x.u4;
  default: return has_sign ? (double)x.i8 : (double)x.u8;
  }
}

void array_put(array_cursor *c, double value) {
  item x = {.f8 = value};
  if (c->array->item_bytes == sizeof(float)) x.f4 = (float)value;
  copy_item(c->array, advance(c), x.bytes);
}
