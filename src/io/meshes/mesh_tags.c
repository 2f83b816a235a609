#include "meshes/mesh_tags.h"

#include "mesh/build.h"
#include "mesh/geometry.h"
#include "mesh/locate.h"
#include "meshes/face_tags.h"
#include "meshes/tag_table.h"

/* The least upward part of the normal of a face that may be the ground. */
static const double FACES_UP = 0.1;

/* How far behind a face to look for a cell, as a share of its own cell's inradius. */
static const double PROBE_DEPTH = 0.1;

static void tally(side_tally *t, local_index side) {
  if (t->count++ == 0) t->first = side;
}

/* Among the tags of one face, a rule's condition beats a default one, which beats none. */
static int strength(const tag_entry *e) { return e->kind == BOUNDARY_NONE ? 0 : e->rule ? 2 : 1; }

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

static bool has_cell_behind(const mesh *m, const locator *cells, local_index side) {
  const cell_geometry g = mesh_cell_geometry(m, side / CELL_FACES);
  double behind[3];
  mesh_point found;
  mesh_side_center(m, side, behind);
  for (int axis = 0; axis < 3; axis++) behind[axis] += PROBE_DEPTH * g.inradius * g.normal[side % CELL_FACES][axis];
  return locator_find(cells, behind, &found);
}

/* Looks only if the untagged faces are about to be refused. */
static status find_loose_faces(face_tags *tags, tag_entry *untagged, error *err) {
  if (untagged->bare.count == 0) return OK;
  const mesh *m = &tags->source->mesh;
  locator *cells = NULL;
  const status st = locator_create(m, NULL, &cells, err);
  for (local_index side = 0; side < CELL_FACES * m->cell_count && st == OK; side++)
    if (mesh_twin(m, side) == NO_SIDE && face_tags_find(tags, side).count == 0 && has_cell_behind(m, cells, side))
      tally(&untagged->loose, side);
  locator_destroy(cells);
  return st;
}

status mesh_tags_apply(const char *path, mesh_source *source, const boundary_rule *rules, int rule_count, error *err) {
  static const tagged_face untagged = {.tag = 0};
  mesh *m = &source->mesh;
  face_tags tags;
  tag_table table = {0};
  status st = face_tags_create(source, &tags, err);
  if (st == OK) st = tag_table_create(path, source, rules, rule_count, &table, err);
  for (local_index side = 0; side < CELL_FACES * m->cell_count && st == OK; side++) {
    const local_index twin = mesh_twin(m, side);
    if (twin > side) continue;
    const face_run run = face_tags_find(&tags, side);
    if (twin == NO_SIDE)
      st = set_outer_face(&table, m, side, run.count > 0 ? run : (face_run){&untagged, 1}, err);
    else
      for (int64_t i = 0; i < run.count; i++) tally(&tag_table_find(&table, run.faces[i].tag)->inner, side);
  }
  if (st == OK) st = name_file(face_tags_check_found(&tags, err), path, err);
  if (st == OK) st = find_loose_faces(&tags, tag_table_find(&table, 0), err);
  if (st == OK) st = tag_table_check(&table, err);
  tag_table_free(&table);
  face_tags_free(&tags);
  return st;
}
