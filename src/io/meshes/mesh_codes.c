#include "meshes/mesh_codes.h"

#include "mesh/build.h"
#include "mesh/geometry.h"
#include "mesh/periodic.h"
#include "meshes/face_tags.h"

static status find_code(face_tags *tags, local_index side, int32_t *code, error *err) {
  const mesh_source *source = tags->source;
  const mesh *m = &source->mesh;
  const face_run run = face_tags_find(tags, side);
  const bool is_outer = mesh_neighbour_side(m, side) == NO_SIDE || mesh_boundary(m, side) == BOUNDARY_PERIODIC;
  const char *cause = NULL;
  *code = run.count > 0 ? mesh_source_code(source, run.faces[0].tag) : 0;
  if (*code == 0 && is_outer && source->untagged_is_periodic) *code = CODE_PERIODIC;
  if (*code == 0 && is_outer) cause = "is an outer face without a tag";
  if (*code < 0 || (*code > CODE_ANALYTICAL && *code < CODE_MORE_FAULTS))
    cause = "has a tag that means nothing to SeisSol";
  for (int64_t i = 1; i < run.count; i++)
    if (mesh_source_code(source, run.faces[i].tag) != *code) cause = "has several tags";
  if (!cause) return OK;
  double center[3];
  mesh_side_center(m, side, center);
  return fail(err, BAD_INPUT,
              "the face at " POINT_FORMAT " %s; tag it once, such as %d for a free surface or %d for an absorbing one, "
              "or give a config that has this mesh.file and its `boundaries`",
              POINT_VALUES(center), cause, source->code_offset + CODE_FREE, source->code_offset + CODE_ABSORBING);
}

static status find_codes(face_tags *tags, mesh *m, int32_t *codes, error *err) {
  status st = OK;
  for (local_index side = 0; side < CELL_FACES * m->cell_count && st == OK; side++) {
    st = find_code(tags, side, &codes[side], err);
    if (codes[side] == CODE_PERIODIC && mesh_neighbour_side(m, side) == NO_SIDE)
      mesh_set_boundary(m, side, BOUNDARY_PERIODIC);
  }
  return st;
}

static status find_and_join(face_tags *tags, mesh *m, int32_t *codes, error *err) {
  TRY(find_codes(tags, m, codes, err));
  TRY(face_tags_check_found(tags, err));
  TRY(mesh_join_periodic(m, err));
  return find_codes(tags, m, codes, err); /* Joining has moved the sides. */
}

status mesh_codes_find(mesh_source *source, int32_t *codes, error *err) {
  face_tags tags;
  status st = face_tags_create(source, &tags, err);
  if (st == OK) st = find_and_join(&tags, &source->mesh, codes, err);
  face_tags_free(&tags);
  return st;
}
