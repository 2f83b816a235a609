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
static int strength(const tag_entry *e, bool is_outer) {
  if (is_outer ? boundary_is_inner(e->kind) : !boundary_is_fault(e->kind)) return 0;
  return e->rule ? 2 : 1;
}

/* The condition that a face's tags give it, or BOUNDARY_NONE. */
static status choose_kind(const tag_table *table, const mesh *m, local_index side, face_run run, boundary *kind,
                          error *err) {
  const bool is_outer = mesh_neighbour_side(m, side) == NO_SIDE;
  const tag_entry *best = tag_table_find(table, run.faces[0].tag);
  for (int64_t i = 1; i < run.count; i++) {
    const tag_entry *e = tag_table_find(table, run.faces[i].tag);
    if (strength(e, is_outer) > strength(best, is_outer)) best = e;
  }
  *kind = strength(best, is_outer) > 0 ? best->kind : BOUNDARY_NONE;
  for (int64_t i = 0; i < run.count && *kind != BOUNDARY_NONE; i++) {
    const tag_entry *e = tag_table_find(table, run.faces[i].tag);
    if (strength(e, is_outer) < strength(best, is_outer) || e->kind == best->kind) continue;
    double center[3];
    mesh_side_center(m, side, center);
    return fail_at(err, BAD_INPUT, table->path, 0,
                   "the face at " POINT_FORMAT " is both %s (tag %d) and %s (tag %d); tag it once, or let only one of "
                   "the two tags set a condition in `boundaries`",
                   POINT_VALUES(center), mesh_boundary_name(best->kind), best->tag, mesh_boundary_name(e->kind),
                   e->tag);
  }
  return OK;
}

static status set_outer_face(const tag_table *table, mesh *m, local_index side, face_run run, error *err) {
  boundary kind = BOUNDARY_NONE;
  TRY(choose_kind(table, m, side, run, &kind, err));
  mesh_set_boundary(m, side, kind);
  for (int64_t i = 0; i < run.count; i++) {
    tag_entry *e = tag_table_find(table, run.faces[i].tag);
    tally(&e->outer, side);
    if (kind != BOUNDARY_NONE) continue;
    tally(&e->bare, side);
    e->bare_is_not_ground |= mesh_cell_geometry(m, side / CELL_FACES).normal[side % CELL_FACES][2] < FACES_UP;
  }
  return OK;
}

static status set_inner_face(const tag_table *table, mesh *m, local_index side, face_run run, error *err) {
  for (const tagged_face *face = run.faces; face < run.faces + run.count; face++) {
    tag_entry *e = tag_table_find(table, face->tag);
    tally(&e->inner, side);
    if (!boundary_is_fault(e->kind) || !table->source->lists_sides || face->is_repeated) continue;
    double center[3];
    mesh_side_center(m, side, center);
    return fail_at(err, BAD_INPUT, table->path, 0,
                   "the face at " POINT_FORMAT
                   " has a fault's code, %d, in only one of its two cells; give it in both, "
                   "as PUMGen does, or weld the fault with `boundaries: {%d: locked}`",
                   POINT_VALUES(center), e->tag, e->tag);
  }
  boundary kind = BOUNDARY_NONE;
  TRY(choose_kind(table, m, side, run, &kind, err));
  mesh_set_boundary(m, side, kind);
  mesh_set_boundary(m, mesh_neighbour_side(m, side), kind);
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
    } else if (run.count > 0) {
      TRY(set_inner_face(table, m, side, run, err));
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
