#include "support/names.h"

#include <string.h>

enum { FIRST_CAPACITY = 8 };

typedef struct named {
  const char *name; /* NULL in a free place. */
  const void *value;
  uint32_t hash;
} named;

/* FNV-1a. */
static uint32_t hash_of(const char *name) {
  uint32_t hash = 2166136261U;
  for (; *name != '\0'; name++) hash = (hash ^ (unsigned char)*name) * 16777619U;
  return hash;
}

/* The name's place, or the free one where it belongs. */
static named *place_of(const name_table *t, const char *name, uint32_t hash) {
  for (uint32_t i = hash;; i++) {
    named *at = &t->places[i & (uint32_t)(t->capacity - 1)];
    if (at->name == NULL || (at->hash == hash && strcmp(at->name, name) == 0)) return at;
  }
}

const void *names_find(const name_table *t, const char *name) {
  return t->count == 0 ? NULL : place_of(t, name, hash_of(name))->value;
}

static void grow(context *c, name_table *t) {
  const name_table old = *t;
  t->capacity = old.capacity == 0 ? FIRST_CAPACITY : 2 * old.capacity;
  t->places = NEW(c, named, t->capacity);
  for (int i = 0; i < old.capacity; i++) {
    if (old.places[i].name != NULL) *place_of(t, old.places[i].name, old.places[i].hash) = old.places[i];
  }
}

void names_add(context *c, name_table *t, const char *name, const void *value) {
  if (2 * t->count >= t->capacity) grow(c, t);
  const uint32_t hash = hash_of(name);
  *place_of(t, name, hash) = (named){name, value, hash};
  t->count++;
}
