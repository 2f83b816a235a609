#include "meshes/mesh_tags.h"

#include "mesh/build.h"
#include "mesh/geometry.h"
#include "meshes/face_tags.h"
#include "meshes/tag_table.h"

/* The least upward part of the normal of a face that may be the ground. */
static const double FACES_UP = 0.1;

static void tally(side_tally *t, local_index side) {
  if (t->count++ == 0) t->first = side;
}

/* Among the tags of one face, a rule's condition beats a default one, which beats none. */
static int strength(const tag_entry *e) {
  if (e->kind == BOUNDARY_NONE) return 0;
  return e->rule ? 2 : 1;
}

static status set_outer_face(const tag_table *table, mesh *m, local_index side, face_run run, error *err) {
  const tag_entry *best = tag_table_find(table, run.faces[0].tag);
  for (int64_t i = 1; i < run.count; i++) {
    const tag_entry *e = tag_table_find(table, run.faces[i].tag);
    if (strength(e) > strength(best)) best = e;
  }
  mesh_set_boundary(m, side, best->kind);
  for (int64_t i = 0; i < run.count; i++) {
    tag_entry *e = tag_table_find(table, run.faces[i].tag);
    tally(&e->outer, side);
    if (best->kind == BOUNDARY_NONE) {
      tally(&e->bare, side);
      e->bare_is_not_ground |= mesh_cell_geometry(m, side / CELL_FACES).normal[side % CELL_FACES][2] < FACES_UP;
    } else if (strength(e) == strength(best) && e->kind != best->kind) {
      double center[3];
      mesh_side_center(m, side, center);
      return fail_at(
          err, BAD_INPUT, table->path, 0,
          "the face at " POINT_FORMAT " is both %s (tag %d) and %s (tag %d); tag it once, or let only one of "
          "the two tags set a condition in `boundaries`",
          POINT_VALUES(center), mesh_boundary_name(best->kind), best->tag, mesh_boundary_name(e->kind), e->tag);
    }
  }
  return OK;
}

/* A partition that was saved by itself has bare faces where the others were. */
static status check_whole(const tag_table *table, error *err) {
  const int32_t partition = table->source->only_partition;
  if (partition <= 0 || tag_table_find(table, 0)->outer.count == 0) return OK;
  return fail_at(err, BAD_INPUT, table->path, 0,
                 "the file has only partition %d of a mesh; save them all in one file, without Gmsh's -part_split "
                 "(Mesh.PartitionSplitMeshFiles)",
                 partition);
}

static status tag_sides(const char *path, face_tags *tags, tag_table *table, mesh *m, error *err) {
  static const tagged_face untagged = {.tag = 0};
  for (local_index side = 0; side < CELL_FACES * m->cell_count; side++) {
    const local_index neighbour_side = mesh_neighbour_side(m, side);
    if (neighbour_side > side) continue;
    const face_run run = face_tags_find(tags, side);
    if (neighbour_side == NO_SIDE) {
      TRY(set_outer_face(table, m, side, run.count > 0 ? run : (face_run){&untagged, 1}, err));
    } else {
      for (int64_t i = 0; i < run.count; i++) tally(&tag_table_find(table, run.faces[i].tag)->inner, side);
    }
  }
  TRY(check_whole(table, err));
  TRY(name_file(face_tags_check_found(tags, err), path, err));
  return tag_table_check(table, err);
}

status mesh_tags_apply(const char *path, mesh_source *source, const boundary_rule *rules, int rule_count, error *err) {
  face_tags tags;
  tag_table table = {0};
  status st = face_tags_create(source, &tags, err);
  if (st == OK) st = tag_table_create(path, source, rules, rule_count, &table, err);
  if (st == OK) st = tag_sides(path, &tags, &table, &source->mesh, err);
  tag_table_free(&table);
  face_tags_free(&tags);
  return st;
}
