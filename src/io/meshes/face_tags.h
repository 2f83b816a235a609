/* Finds the tags that a mesh file gives to each side of its cells. */
#pragma once

#include "meshes/mesh_source.h"

typedef struct face_tags {
  const mesh_source *source;
  bool *vertex_is_tagged;
  bool *was_found; /* For each of source->faces. */
} face_tags;

/* The entries of source->faces for one side, by rising tag. */
typedef struct face_run {
  const tagged_face *faces;
  int64_t count;
} face_run;

/* Borrows a source whose mesh is connected, sorts its faces and drops repeats. Free `out` after a failure too. */
status face_tags_create(mesh_source *source, face_tags *out, error *err);

face_run face_tags_find(face_tags *t, local_index side);

/* Once every face has been looked up: refuses a tagged triangle that is none of them. */
status face_tags_check_found(const face_tags *t, error *err);

void face_tags_free(face_tags *t);
