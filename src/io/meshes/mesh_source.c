#include "meshes/mesh_source.h"

#include "base/alloc.h"

#include <stdlib.h>

status mesh_source_add_face(mesh_source *source, const local_index vertices[3], int32_t tag, error *err) {
  if (tag == 0) return OK;
  tagged_face *faces = alloc_grow(source->faces, &source->face_capacity, source->face_count + 1, sizeof *faces);
  if (!faces) return fail_memory(err);
  source->faces = faces;
  faces[source->face_count++] = (tagged_face){.vertices = {vertices[0], vertices[1], vertices[2]}, .tag = tag};
  return OK;
}

void mesh_source_free(mesh_source *source) {
  mesh_free(&source->mesh);
  for (int64_t i = 0; i < source->name_count; i++) free(source->names[i].name);
  free(source->names);
  free(source->faces);
  *source = (mesh_source){0};
}
