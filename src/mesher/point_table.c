#include "mesher/point_table.h"

#include "base/alloc.h"

#include <stdlib.h>

enum { FIRST_BITS = 10 };

typedef struct point_slot {
  uint64_t key; /* 0 in an empty slot. */
  local_index number;
} point_slot;

static uint64_t key_of(const int32_t point[3]) {
  uint64_t key = 1;
  for (int axis = 0; axis < 3; axis++) key = key << LATTICE_BITS | (uint64_t)point[axis];
  return key;
}

static int64_t slot_count(const point_table *t) { return t->slots ? INT64_C(1) << t->bits : 0; }

/* The key's slot, or the empty one that it would take. Keys are multiples of high powers of 2, so they are mixed twice.
 */
static point_slot *find(const point_table *t, uint64_t key) {
  static const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
  const uint64_t mixed = key * golden;
  const uint64_t mask = (UINT64_C(1) << t->bits) - 1;
  uint64_t at = (mixed ^ mixed >> 32) * golden >> (64 - t->bits);
  while (t->slots[at].key != 0 && t->slots[at].key != key) at = (at + 1) & mask;
  return &t->slots[at];
}

static status grow(point_table *t, error *err) {
  point_table larger = {.count = t->count, .bits = t->slots ? t->bits + 1 : FIRST_BITS};
  larger.slots = alloc_array(INT64_C(1) << larger.bits, sizeof *larger.slots);
  if (!larger.slots) return fail_memory(err);
  for (int64_t i = 0; i < slot_count(t); i++)
    if (t->slots[i].key != 0) *find(&larger, t->slots[i].key) = t->slots[i];
  free(t->slots);
  *t = larger;
  return OK;
}

point_note *point_table_list(const point_table *t) {
  point_note *notes = alloc_array(t->count, sizeof *notes);
  for (int64_t i = 0; i < slot_count(t) && notes != NULL; i++) {
    const point_slot *slot = &t->slots[i];
    if (slot->key == 0) continue;
    notes[slot->number].value = slot->number;
    for (int axis = 0; axis < 3; axis++)
      notes[slot->number].point[axis] = (int32_t)(slot->key >> (2 - axis) * LATTICE_BITS & LATTICE_LIMIT);
  }
  return notes;
}

bool point_table_has(const point_table *t, const int32_t point[3]) {
  return t->slots && find(t, key_of(point))->key != 0;
}

status point_table_add(point_table *t, const int32_t point[3], local_index *number, error *err) {
  if ((!t->slots || t->count >= slot_count(t) / 2) && grow(t, err) != OK) return FAILED;
  const uint64_t key = key_of(point);
  point_slot *slot = find(t, key);
  if (slot->key == 0) *slot = (point_slot){key, t->count++};
  *number = slot->number;
  return OK;
}

void point_table_free(point_table *t) {
  free(t->slots);
  *t = (point_table){0};
}
