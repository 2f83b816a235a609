/* Makes slices. A face is matched on the rank that its vertices hash to, so all who have it meet there. */
#include "mesh/slice.h"

#include "base/alloc.h"
#include "mesh/build.h"
#include "mesh/geometry.h"

#include <stdlib.h>
#include <string.h>

typedef struct face_note {
  global_id vertices[3];
  global_id side;
  int32_t rank;
  bool paired; /* Its own slice has a neighbour for it. */
  bool half_space;
} face_note;

typedef struct face_match {
  global_id side, neighbour_side;
} face_match;

status slice_from_whole(const comm *ranks, mesh *whole, mesh_slice *out, error *err) {
  *out = (mesh_slice){.mesh = *whole};
  *whole = (mesh){0};
  return runs_measure(ranks, out->mesh.cell_count, &out->starts, err);
}

/* The slice's own numbers rise with the whole mesh's, so that mesh_connect orders a cell's vertices alike in both. */
static status number_vertices(const mesh *rows, global_id vertex_total, mesh_slice *s, error *err) {
  const int64_t corners = (int64_t)4 * rows->cell_count;
  s->vertex_id = alloc_array(corners, sizeof *s->vertex_id);
  if (s->vertex_id == NULL) return fail_memory(err);
  for (int64_t i = 0; i < corners; i++) s->vertex_id[i] = rows->cells[i / 4][i % 4];
  const int64_t count = ids_sort(s->vertex_id, corners);
  if (count > 0 && (s->vertex_id[0] < 0 || s->vertex_id[count - 1] >= vertex_total))
    return fail(err, BAD_INPUT, "a cell names a vertex that the mesh lacks");
  TRY(mesh_allocate(&s->mesh, rows->cell_count, (local_index)count, err));
  for (local_index cell = 0; cell < rows->cell_count; cell++) {
    s->mesh.group[cell] = rows->group[cell];
    for (int k = 0; k < 4; k++) s->mesh.cells[cell][k] = ids_find(s->vertex_id, count, rows->cells[cell][k]);
  }
  return OK;
}

static status fetch_vertices(const comm *ranks, const mesh *rows, mesh_slice *s, error *err) {
  global_id *starts = NULL;
  status st = runs_measure(ranks, rows->vertex_count, &starts, err);
  if (st == OK) st = comm_agree(ranks, number_vertices(rows, starts[comm_size(ranks)], s, err), err);
  if (st == OK) {
    st = runs_fetch(ranks, starts, rows->vertices, sizeof *rows->vertices, s->vertex_id, s->mesh.vertex_count,
                    s->mesh.vertices, err);
  }
  free(starts);
  return st;
}

static status connect_within(global_id first_cell, mesh_slice *s, error *err) {
  s->neighbour_side = alloc_array(s->mesh.cell_count, sizeof *s->neighbour_side);
  if (s->neighbour_side == NULL) return fail_memory(err);
  if (s->mesh.cell_count > 0) TRY(mesh_connect(&s->mesh, err));
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++)
    for (int f = 0; f < CELL_FACES; f++) {
      const local_index neighbour_side = s->mesh.neighbour_side[cell][f];
      s->neighbour_side[cell][f] = neighbour_side == NO_SIDE ? NO_SIDE : CELL_FACES * first_cell + neighbour_side;
    }
  return OK;
}

static int32_t meeting_rank(const global_id vertices[3], int rank_count) {
  uint64_t hash = 0;
  for (int k = 0; k < 3; k++) hash = (hash + (uint64_t)vertices[k]) * 0x9E3779B97F4A7C15U;
  return (int32_t)((hash >> 32) % (uint64_t)rank_count);
}

/* Faces within the slice go too, since a third cell elsewhere may claim one, unless the mesh `is_trusted`. */
static status send_faces(const comm *ranks, const mesh_slice *s, bool is_trusted, comm_received *out, error *err) {
  const mesh *m = &s->mesh;
  const local_index sides = CELL_FACES * m->cell_count;
  face_note *notes = alloc_array(sides, sizeof *notes);
  int32_t *destinations = alloc_array(sides, sizeof *destinations);
  status st = comm_agree(ranks, notes && destinations ? OK : fail_memory(err), err);
  int64_t count = 0;
  for (local_index side = 0; side < sides && st == OK; side++) {
    const local_index cell = side / CELL_FACES;
    const local_index neighbour_side = m->neighbour_side[cell][side % CELL_FACES];
    const bool is_settled = is_trusted && (neighbour_side != NO_SIDE || boundary_is_outer(mesh_boundary(m, side)));
    if (neighbour_side > side || is_settled) continue;
    local_index v[3];
    mesh_side_vertices(m, side, v);
    face_note *note = &notes[count];
    for (int k = 0; k < 3; k++) note->vertices[k] = s->vertex_id[v[k]];
    note->side = CELL_FACES * s->starts[comm_rank(ranks)] + side;
    note->rank = comm_rank(ranks);
    note->paired = neighbour_side != NO_SIDE;
    note->half_space = mesh_half_space(mesh_cell_signed_volume(m, cell) > 0, side);
    destinations[count++] = meeting_rank(note->vertices, comm_size(ranks));
  }
  if (st == OK) st = comm_route(ranks, notes, destinations, count, sizeof *notes, out, err);
  free(notes);
  free(destinations);
  return st;
}

static int compare_notes(const void *left, const void *right) {
  const face_note *a = left, *b = right;
  return memcmp(a->vertices, b->vertices, sizeof a->vertices);
}

static status pair_notes(face_note *notes, int64_t note_count, face_match *matches, int32_t *destinations,
                         int64_t *count, error *err) {
  qsort(notes, (size_t)note_count, sizeof *notes, compare_notes);
  for (int64_t i = 0; i + 1 < note_count; i++) {
    const face_note *a = &notes[i];
    const face_note *b = a + 1;
    if (compare_notes(a, b) != 0) continue;
    const bool crowded = a->paired || b->paired || (i + 2 < note_count && compare_notes(a, b + 1) == 0);
    if (crowded || a->half_space == b->half_space) return fail(err, BAD_INPUT, "cells overlap at a face");
    destinations[*count] = a->rank;
    matches[(*count)++] = (face_match){a->side, b->side};
    destinations[*count] = b->rank;
    matches[(*count)++] = (face_match){b->side, a->side};
  }
  return OK;
}

static status send_matches(const comm *ranks, comm_received *faces, comm_received *out, error *err) {
  face_match *matches = alloc_array(faces->count, sizeof *matches);
  int32_t *destinations = alloc_array(faces->count, sizeof *destinations);
  int64_t count = 0;
  status st = matches && destinations ? OK : fail_memory(err);
  if (st == OK) st = pair_notes(faces->items, faces->count, matches, destinations, &count, err);
  st = comm_agree(ranks, st, err);
  if (st == OK) st = comm_route(ranks, matches, destinations, count, sizeof *matches, out, err);
  free(matches);
  free(destinations);
  return st;
}

status slice_connect(const comm *ranks, const mesh *rows, mesh_slice *out, error *err) {
  *out = (mesh_slice){0};
  comm_received faces = {0}, matched = {0};
  TRY(runs_measure(ranks, rows->cell_count, &out->starts, err));
  const global_id first = out->starts[comm_rank(ranks)];
  status st = fetch_vertices(ranks, rows, out, err);
  if (st == OK) st = comm_agree(ranks, connect_within(first, out, err), err);
  if (st == OK && rows->boundary != NULL && rows->cell_count > 0)
    memcpy(out->mesh.boundary, rows->boundary, (size_t)rows->cell_count * sizeof *rows->boundary);
  if (st == OK) st = send_faces(ranks, out, rows->boundary != NULL, &faces, err);
  if (st == OK) st = send_matches(ranks, &faces, &matched, err);
  const face_match *matches = matched.items;
  for (int64_t i = 0; i < matched.count; i++)
    out->neighbour_side[matches[i].side / CELL_FACES - first][matches[i].side % CELL_FACES] = matches[i].neighbour_side;
  comm_received_free(&faces);
  comm_received_free(&matched);
  return st;
}

bool slice_has_boundary(const comm *ranks, const mesh_slice *s, boundary kind) {
  const size_t sides = (size_t)s->mesh.cell_count * CELL_FACES;
  return comm_reduce_integer(ranks, COMM_MAX, sides > 0 && memchr(s->mesh.boundary, (int)kind, sides) != NULL) != 0;
}

void slice_free(mesh_slice *s) {
  mesh_free(&s->mesh);
  free(s->starts);
  free(s->vertex_id);
  free(s->neighbour_side);
  *s = (mesh_slice){0};
}
