#include "meshes/mesh_tags.h"

#include "base/alloc.h"
#include "mesh/build.h"
#include "mesh/geometry.h"
#include "mesh/locate.h"
#include "mesh/periodic.h"
#include "meshes/tag_table.h"

#include <stdlib.h>

/* The least upward part of the normal of a face that may be the ground. */
static const double FACES_UP = 0.1;

/* How far behind a face to look for a cell, as a share of its own cell's inradius. */
static const double PROBE_DEPTH = 0.1;

static int compare_vertices(const void *left, const void *right) {
  const tagged_face *a = left, *b = right;
  for (int k = 0; k < 3; k++)
    if (a->vertices[k] != b->vertices[k]) return a->vertices[k] < b->vertices[k] ? -1 : 1;
  return 0;
}

static int compare_faces(const void *left, const void *right) {
  const tagged_face *a = left, *b = right;
  return compare_vertices(a, b) != 0 ? compare_vertices(a, b) : (a->tag > b->tag) - (a->tag < b->tag);
}

/* Sorts the faces, drops repeats, and flags their vertices. */
static void prepare_faces(mesh_source *source, bool *vertex_is_tagged) {
  if (source->face_count == 0) return;
  for (int64_t i = 0; i < source->face_count; i++) {
    mesh_sort_vertices(source->faces[i].vertices, 3);
    for (int k = 0; k < 3; k++) vertex_is_tagged[source->faces[i].vertices[k]] = true;
  }
  qsort(source->faces, (size_t)source->face_count, sizeof *source->faces, compare_faces);
  int64_t kept = 1;
  for (int64_t i = 1; i < source->face_count; i++)
    if (compare_faces(&source->faces[i], &source->faces[kept - 1]) != 0) source->faces[kept++] = source->faces[i];
  source->face_count = kept;
}

/* The entries of source->faces for one side. */
typedef struct face_run {
  const tagged_face *faces;
  int64_t count;
} face_run;

static face_run find_tags(const mesh_source *source, const bool *vertex_is_tagged, local_index side) {
  tagged_face key;
  mesh_side_vertices(&source->mesh, side, key.vertices);
  mesh_sort_vertices(key.vertices, 3);
  for (int k = 0; k < 3; k++)
    if (!vertex_is_tagged[key.vertices[k]]) return (face_run){0};
  const tagged_face *first = bsearch(&key, source->faces, (size_t)source->face_count, sizeof key, compare_vertices);
  if (!first) return (face_run){0};
  const tagged_face *end = first;
  while (first > source->faces && compare_vertices(first - 1, &key) == 0) first--;
  while (end < source->faces + source->face_count && compare_vertices(end, &key) == 0) end++;
  return (face_run){first, end - first};
}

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
      e->bare_is_low |= mesh_cell_geometry(m, side / CELL_FACES).normal[side % CELL_FACES][2] < FACES_UP;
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

static status check_all_met(const char *path, const mesh_source *source, const bool *met, error *err) {
  for (int64_t i = 0; i < source->face_count; i++)
    if (!met[i])
      return fail_at(err, BAD_INPUT, path, 0,
                     "a triangle with tag %d and a corner at " POINT_FORMAT " is not a face of any cell; put every "
                     "volume in a Physical Volume, and embed or untag loose surfaces",
                     source->faces[i].tag, POINT_VALUES(source->mesh.vertices[source->faces[i].vertices[0]]));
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
static status find_loose_faces(const mesh_source *source, const bool *vertex_is_tagged, tag_entry *untagged,
                               error *err) {
  if (untagged->bare.count == 0) return OK;
  const mesh *m = &source->mesh;
  locator *cells = NULL;
  const status st = locator_create(m, NULL, &cells, err);
  for (local_index side = 0; side < CELL_FACES * m->cell_count && st == OK; side++)
    if (mesh_twin(m, side) == NO_SIDE && find_tags(source, vertex_is_tagged, side).count == 0 &&
        has_cell_behind(m, cells, side))
      tally(&untagged->loose, side);
  locator_destroy(cells);
  return st;
}

status mesh_tags_apply(const char *path, mesh_source *source, const boundary_rule *rules, int rule_count, error *err) {
  static const tagged_face untagged = {.tag = 0};
  mesh *m = &source->mesh;
  tag_table table = {0};
  bool *vertex_is_tagged = alloc_array(m->vertex_count, sizeof(bool));
  bool *met = alloc_array(source->face_count, sizeof(bool));
  status st = vertex_is_tagged && met ? OK : fail_memory(err);
  if (st != OK) goto done;
  prepare_faces(source, vertex_is_tagged);
  st = tag_table_create(path, source, rules, rule_count, &table, err);
  for (local_index side = 0; side < CELL_FACES * m->cell_count && st == OK; side++) {
    const local_index twin = mesh_twin(m, side);
    if (twin > side) continue;
    const face_run run = find_tags(source, vertex_is_tagged, side);
    for (int64_t i = 0; i < run.count; i++) {
      met[run.faces + i - source->faces] = true;
      if (twin != NO_SIDE) tally(&tag_table_find(&table, run.faces[i].tag)->inner, side);
    }
    if (twin == NO_SIDE) st = set_outer_face(&table, m, side, run.count > 0 ? run : (face_run){&untagged, 1}, err);
  }
  if (st == OK) st = check_all_met(path, source, met, err);
  if (st == OK) st = find_loose_faces(source, vertex_is_tagged, tag_table_find(&table, 0), err);
  if (st == OK) st = tag_table_check(&table, rules, rule_count, err);
done:
  free(table.entries);
  free(vertex_is_tagged);
  free(met);
  return st;
}

/* As PUMGen has it, a Gmsh tag below 100 is a code already. */
static int32_t code_of(const mesh_source *source, int32_t tag) {
  return tag >= source->code_offset ? tag - source->code_offset : tag;
}

static status find_code(const mesh_source *source, const bool *vertex_is_tagged, local_index side, int32_t *code,
                        error *err) {
  const mesh *m = &source->mesh;
  const face_run run = find_tags(source, vertex_is_tagged, side);
  const bool is_outer = mesh_twin(m, side) == NO_SIDE || mesh_boundary(m, side) == BOUNDARY_PERIODIC;
  const char *fault = NULL;
  *code = run.count > 0 ? code_of(source, run.faces[0].tag) : 0;
  if (*code == 0 && is_outer && source->untagged_is_periodic) *code = CODE_PERIODIC;
  if (*code == 0 && is_outer) fault = "is an outer face without a tag";
  if (*code < 0 || (*code > CODE_ANALYTICAL && *code < CODE_MORE_FAULTS))
    fault = "has a tag that means nothing to SeisSol";
  for (int64_t i = 1; i < run.count; i++)
    if (code_of(source, run.faces[i].tag) != *code) fault = "has several tags";
  if (!fault) return OK;
  double center[3];
  mesh_side_center(m, side, center);
  return fail(err, BAD_INPUT,
              "the face at " POINT_FORMAT
              " %s; tag it once, such as 101 for a free surface or 105 for an absorbing one, "
              "or give a config that has this mesh.file and its `boundaries`",
              POINT_VALUES(center), fault);
}

static status find_codes(mesh_source *source, const bool *vertex_is_tagged, int32_t *codes, error *err) {
  mesh *m = &source->mesh;
  status st = OK;
  for (local_index side = 0; side < CELL_FACES * m->cell_count && st == OK; side++) {
    st = find_code(source, vertex_is_tagged, side, &codes[side], err);
    if (codes[side] == CODE_PERIODIC && mesh_twin(m, side) == NO_SIDE) mesh_set_boundary(m, side, BOUNDARY_PERIODIC);
  }
  return st;
}

status mesh_tags_to_codes(const char *path, mesh_source *source, int32_t *codes, error *err) {
  bool *vertex_is_tagged = alloc_array(source->mesh.vertex_count, sizeof(bool));
  if (!vertex_is_tagged) return fail_memory(err);
  prepare_faces(source, vertex_is_tagged);
  status st = find_codes(source, vertex_is_tagged, codes, err);
  if (st == OK) st = mesh_join_periodic(&source->mesh, err);
  if (st == OK) st = find_codes(source, vertex_is_tagged, codes, err); /* Joining has moved the sides. */
  free(vertex_is_tagged);
  return st == OK ? OK : fail_at(err, st, path, 0, "%s", err->message);
}
