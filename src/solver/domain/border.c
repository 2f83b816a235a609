#include "solver/domain/border.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdlib.h>

typedef struct shared_face {
  global_id id; /* The lower of its two sides'. */
  int32_t rank;
  local_index side;
} shared_face;

static int compare_faces(const void *left, const void *right) {
  const shared_face *a = left;
  const shared_face *b = right;
  return a->rank != b->rank ? a->rank - b->rank : compare_int64(a->id, b->id);
}

static int64_t find_faces(const mesh *m, shared_face *faces) {
  int64_t count = 0;
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    if (!border_has_face(m, side / CELL_FACES, side % CELL_FACES)) continue;
    const local_index neighbour_side = mesh_neighbour_side(m, side);
    const global_id own = border_side_id(m, side);
    const global_id other = border_side_id(m, neighbour_side);
    faces[count++] = (shared_face){min_int64(own, other), m->owner[neighbour_side / CELL_FACES - m->cell_count], side};
  }
  qsort(faces, (size_t)count, sizeof *faces, compare_faces);
  return count;
}

status border_create(const mesh *m, border *out, error *err) {
  const int64_t most = (int64_t)CELL_FACES * m->ghost_count;
  *out = (border){.rank = alloc_array(m->ghost_count, sizeof *out->rank),
                  .first = alloc_array(m->ghost_count + 1, sizeof *out->first),
                  .side = alloc_array(most, sizeof *out->side)};
  shared_face *faces = alloc_array(most, sizeof *faces);
  const status st =
      out->rank != NULL && out->first != NULL && out->side != NULL && faces != NULL ? OK : fail_memory(err);
  const int64_t count = st == OK ? find_faces(m, faces) : 0;
  for (int64_t i = 0; i < count; i++) {
    if (i == 0 || faces[i].rank != faces[i - 1].rank) out->rank[out->link_count++] = faces[i].rank;
    out->first[out->link_count] = i + 1;
    out->side[i] = faces[i].side;
  }
  free(faces);
  return st;
}

void border_free(border *b) {
  free(b->rank);
  free(b->first);
  free(b->side);
  *b = (border){0};
}
