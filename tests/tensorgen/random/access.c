/* Subscripts, and the choice of a tensor to read. */
#include "draw.h"

#include <stdarg.h>
#include <string.h>

#define APPEND(array, ...) append((array), sizeof(array), __VA_ARGS__)

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + strlen(text), size - strlen(text), format, arguments);
  va_end(arguments);
}

static void put_subscripts(const drawing *d, const tensor *t, const int *index, const int *start, access *a) {
  APPEND(a->c, "0");
  for (int i = 0, stride = t->size; i < t->rank; i++) {
    stride /= t->extent[i];
    APPEND(a->tg, "%s", i == 0 ? "[" : ", ");
    APPEND(a->c, " + %d", stride * start[i]);
    if (index[i] == NONE) {
      APPEND(a->tg, "%d", start[i]);
      continue;
    }
    const int length = d->extent[index[i]];
    APPEND(a->tg, "i%d", index[i]);
    if (length < t->extent[i]) APPEND(a->tg, " in %d..%d", start[i], start[i] + length - 1);
    APPEND(a->c, " + %d * i%d", stride, index[i]);
  }
  if (t->rank > 0) APPEND(a->tg, "]");
}

access access_at(drawing *d, int number, const int *index, const int *start, int entry_index) {
  const tensor *t = &d->tensors[number];
  access a = {"", ""};
  APPEND(a.tg, "t%d", number);
  if (t->storage != POOL) {
    APPEND(a.c, "%st%d[", t->storage == CONSTANT ? "exact(" : "", number);
    put_subscripts(d, t, index, start, &a);
    APPEND(a.c, "]%s", t->storage == CONSTANT ? ")" : "");
    return a;
  }
  const tensor *map = &d->tensors[t->via];
  const char *name = map->storage == LIST ? "entry" : "t";
  const int entry_start[MAX_RANK] = {below(d, map->size - (entry_index == NONE ? 0 : d->extent[entry_index] - 1))};
  APPEND(a.tg, "(%s%d", name, t->via);
  APPEND(a.c, "*in_pool(t%d, %d, %s%d[", number, t->size, name, t->via);
  put_subscripts(d, map, (int[MAX_RANK]){entry_index}, entry_start, &a);
  APPEND(a.tg, ")");
  APPEND(a.c, "], ");
  put_subscripts(d, t, index, start, &a);
  APPEND(a.c, ")");
  return a;
}

access access_whole(drawing *d, int number, const indices *set, int entry_index) {
  return access_at(d, number, set->at, (int[MAX_RANK]){0}, entry_index);
}

/* Gives each index a dimension that is long enough. Other dimensions are fixed, or repeat an index: a diagonal. */
static bool try_to_read(drawing *d, int number, const indices *set, int entry_index, access *out) {
  tensor *t = &d->tensors[number];
  int index[MAX_RANK] = {NONE, NONE, NONE, NONE, NONE}, start[MAX_RANK] = {0};
  if (t->rank < set->count) return false;
  const int turn = chance(d, 70) ? t->rank - set->count : below(d, MAX_RANK);
  for (int i = 0; i < set->count; i++) {
    int found = NONE;
    for (int step = 0; step < t->rank && found == NONE; step++) {
      const int at = (turn + i + step) % t->rank;
      if (index[at] == NONE && t->extent[at] >= d->extent[set->at[i]]) found = at;
    }
    if (found == NONE) return false;
    index[found] = set->at[i];
  }
  for (int i = 0; i < t->rank; i++) {
    const int repeated = index[i] == NONE && set->count > 0 && chance(d, 40) ? set->at[below(d, set->count)] : NONE;
    if (repeated != NONE && d->extent[repeated] <= t->extent[i]) index[i] = repeated;
    start[i] = below(d, t->extent[i] - (index[i] == NONE ? 0 : d->extent[index[i]] - 1));
  }
  t->used |= READ;
  *out = access_at(d, number, index, start, entry_index);
  return true;
}

/* A new tensor that has room for the indices, now and then with some to spare. */
static access read_new(drawing *d, storage kind, unsigned allowed, int via, const indices *set, int entry_index) {
  int extent[MAX_RANK], rank = 0;
  const bool small = volume(d, set) < 200;
  if (set->count < MAX_RANK && small && chance(d, 20)) extent[rank++] = some_extent(d);
  for (int i = 0; i < set->count; i++) extent[rank++] = d->extent[set->at[i]] + (small && chance(d, 15) ? 2 : 0);
  const int number =
      kind == POOL ? new_pool(d, allowed, via, rank, extent) : new_tensor(d, kind, allowed, rank, extent);
  access a;
  while (!try_to_read(d, number, set, entry_index, &a)) continue;
  return a;
}

/* The first index may run over the entries of the map. */
static access read_new_record(drawing *d, int via, const indices *set) {
  const int first = set->count > 0 && chance(d, 40) ? d->extent[set->at[0]] : LARGE_EXTENT;
  if (via == NONE) via = new_map(d, MAP, first < 8 ? first + below(d, 2) : 1 + below(d, 2));
  const unsigned allowed = chance(d, 30) ? READ | WRITE : READ;
  if (d->tensors[via].rank == 0 || first > d->tensors[via].size) return read_new(d, POOL, allowed, via, set, NONE);
  indices rest = {.count = set->count - 1};
  for (int i = 0; i < rest.count; i++) rest.at[i] = set->at[i + 1];
  return read_new(d, POOL, allowed, via, &rest, set->at[0]);
}

static bool can_read(const drawing *d, const tensor *t) {
  return (t->allowed & READ) != 0 && (t->via == NONE || d->tensors[t->via].storage == MAP || t->via == d->list);
}

access draw_operand(drawing *d, const indices *set) {
  access a;
  /* What the kernel changes comes first, the latest foremost, so that statements depend on each other. */
  for (int number = d->tensor_count - 1; number >= 0; number--) {
    const tensor *t = &d->tensors[number];
    const int percent = t->storage == LOCAL ? 45 : (t->allowed & WRITE) != 0 ? 30 : 5;
    if (can_read(d, t) && chance(d, percent) && try_to_read(d, number, set, NONE, &a)) return a;
  }
  const int choice = below(d, 100);
  const bool large = volume(d, set) > 1000;
  if (choice < (large ? 65 : set->count > 1 ? 45 : 15)) return read_new(d, CONSTANT, READ, NONE, set, NONE);
  if (choice < 55 && chance(d, 50)) return read_new(d, SHARED, READ, NONE, set, NONE);
  /* A large record would not fit a GPU's shared memory. */
  if (choice < 90 || large) return read_new(d, BATCHED, chance(d, 50) ? READ : READ | WRITE, NONE, set, NONE);
  return read_new_record(d, NONE, set);
}

access draw_input(drawing *d, const indices *set) { return read_new(d, BATCHED, READ, NONE, set, NONE); }

access draw_record(drawing *d, const indices *set) { return read_new_record(d, d->list, set); }
