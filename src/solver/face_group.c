#include "solver/face_group.h"

#include "base/alloc.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

status face_group_add(face_group *g, const char *name, int size, bool is_given, error *err) {
  assert(g->array_count < MAX_FACE_ARRAYS);
  double *values = alloc_array(g->count * size, sizeof *values);
  if (values == NULL) return fail_memory(err);
  g->arrays[g->array_count++] = (face_array){name, size, is_given, values};
  return OK;
}

const face_array *face_group_find(const face_group *g, const char *name) {
  for (int i = 0; i < g->array_count; i++) {
    if (strcmp(g->arrays[i].name, name) == 0) return &g->arrays[i];
  }
  return NULL;
}

double *face_group_values(const face_group *g, const char *name, int64_t face) {
  const face_array *a = face_group_find(g, name);
  assert(a != NULL);
  return a->values + face * a->size;
}

local_index face_group_own_side(const face_group *g, const mesh *m, int64_t face) {
  return g->sides[face][face_group_leads(g, m, face) ? 0 : 1];
}

void face_group_free(face_group *g) {
  free(g->sides);
  for (int i = 0; i < g->array_count; i++) free(g->arrays[i].values);
  free(g->probes);
  *g = (face_group){0};
}
