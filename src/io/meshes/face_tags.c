#include "meshes/face_tags.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "mesh/build.h"
#include "mesh/geometry.h"

#include <stdlib.h>

static int compare_vertices(const void *left, const void *right) {
  const tagged_face *a = left, *b = right;
  for (int k = 0; k < 3; k++)
    if (a->vertices[k] != b->vertices[k]) return compare_int64(a->vertices[k], b->vertices[k]);
  return 0;
}

static int compare_faces(const void *left, const void *right) {
  const tagged_face *a = left, *b = right;
  const int order = compare_vertices(a, b);
  return order != 0 ? order : compare_int64(a->tag, b->tag);
}

status face_tags_create(mesh_source *source, face_tags *out, error *err) {
  *out = (face_tags){source, alloc_array(source->mesh.vertex_count, sizeof(bool)),
                     alloc_array(source->face_count, sizeof(bool))};
  if (!out->vertex_is_tagged || !out->was_found) return fail_memory(err);
  if (source->face_count == 0) return OK;
  for (int64_t i = 0; i < source->face_count; i++) {
    mesh_sort_vertices(source->faces[i].vertices, 3);
    for (int k = 0; k < 3; k++) out->vertex_is_tagged[source->faces[i].vertices[k]] = true;
  }
  qsort(source->faces, (size_t)source->face_count, sizeof *source->faces, compare_faces);
  int64_t kept = 1;
  for (int64_t i = 1; i < source->face_count; i++) {
    if (compare_faces(&source->faces[i], &source->faces[kept - 1]) != 0)
      source->faces[kept++] = source->faces[i];
    else
      source->faces[kept - 1].is_repeated = true;
  }
  source->face_count = kept;
  return OK;
}

face_run face_tags_find(face_tags *t, local_index side) {
  const mesh_source *source = t->source;
  tagged_face key;
  mesh_side_vertices(&source->mesh, side, key.vertices);
  mesh_sort_vertices(key.vertices, 3);
  for (int k = 0; k < 3; k++)
    if (!t->vertex_is_tagged[key.vertices[k]]) return (face_run){0};
  const tagged_face *first = bsearch(&key, source->faces, (size_t)source->face_count, sizeof key, compare_vertices);
  if (!first) return (face_run){0};
  while (first > source->faces && compare_vertices(first - 1, &key) == 0) first--;
  const tagged_face *end = first;
  for (; end < source->faces + source->face_count && compare_vertices(end, &key) == 0; end++)
    t->was_found[end - source->faces] = true;
  return (face_run){first, end - first};
}

status face_tags_check_found(const face_tags *t, error *err) {
  const mesh_source *source = t->source;
  for (int64_t i = 0; i < source->face_count; i++)
    if (!t->was_found[i])
      return fail(err, BAD_INPUT,
                  "a triangle with tag %d and a corner at " POINT_FORMAT " is not a face of any cell; put every "
                  "volume in a Physical Volume, and embed or untag loose surfaces",
                  source->faces[i].tag, POINT_VALUES(source->mesh.vertices[source->faces[i].vertices[0]]));
  return OK;
}

void face_tags_free(face_tags *t) {
  free(t->vertex_is_tagged);
  free(t->was_found);
  *t = (face_tags){0};
}
