#include "mesh/copy.h"

#include "base/alloc.h"

#include <string.h>

void *array_copy(const void *items, int64_t count, size_t size) {
  void *copy = items != NULL ? alloc_array(count, size) : NULL;
  return copy != NULL ? memcpy(copy, items, (size_t)count * size) : NULL;
}

static void *copied(const void *items, int64_t count, size_t size, bool *is_short) {
  void *copy = array_copy(items, count, size);
  *is_short |= items != NULL && copy == NULL;
  return copy;
}

status mesh_copy(const mesh *m, mesh *out, error *err) {
  const local_index count = m->cell_count;
  bool is_short = false;
  *out = (mesh){.cell_count = count, .vertex_count = m->vertex_count};
  out->vertices = copied(m->vertices, m->vertex_count, sizeof *m->vertices, &is_short);
  out->cells = copied(m->cells, count, sizeof *m->cells, &is_short);
  out->group = copied(m->group, count, sizeof *m->group, &is_short);
  out->neighbour_side = copied(m->neighbour_side, count, sizeof *m->neighbour_side, &is_short);
  out->boundary = copied(m->boundary, count, sizeof *m->boundary, &is_short);
  out->id = copied(m->id, count, sizeof *m->id, &is_short);
  return is_short ? fail_memory(err) : OK;
}

status slice_copy(const comm *ranks, const mesh_slice *s, mesh_slice *out, error *err) {
  bool is_short = false;
  out->starts = copied(s->starts, comm_size(ranks) + 1, sizeof *s->starts, &is_short);
  out->vertex_id = copied(s->vertex_id, s->mesh.vertex_count, sizeof *s->vertex_id, &is_short);
  out->neighbour_side = copied(s->neighbour_side, s->mesh.cell_count, sizeof *s->neighbour_side, &is_short);
  TRY(mesh_copy(&s->mesh, &out->mesh, err));
  return is_short ? fail_memory(err) : OK;
}
