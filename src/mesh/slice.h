/* A mesh on its way to the ranks. Each first holds a *slice*, a run of cells in the order of the file, and ends with a
 * part (mesh.h). What returns a status is collective; free what it fills after a failure too. */
#pragma once

#include "mesh/mesh.h"
#include "mesh/runs.h"

typedef struct mesh_slice {
  mesh mesh;         /* This rank's cells, with their vertices. Ask slice_neighbour_side for their neighbours. */
  global_id *starts; /* Of each rank's cells: see runs.h. */

  /* Both are NULL if rank 0 has all the cells. */
  global_id *vertex_id;
  global_id (*neighbour_side)[CELL_FACES];
} mesh_slice;

/* The side across a face, numbered in the whole mesh, or NO_SIDE. */
static inline global_id slice_neighbour_side(const mesh_slice *s, local_index cell, int face) {
  return s->neighbour_side != NULL ? s->neighbour_side[cell][face] : s->mesh.neighbour_side[cell][face];
}

/* Takes over a mesh that is whole on rank 0 and zeroed on the others. */
status slice_from_whole(const comm *ranks, mesh *whole, mesh_slice *out, error *err);

/* Does what mesh_connect does, and refuses the same meshes, though not in the same words. See build.h for `rows`. If
 * they know their `boundary`, they must be sorted and not periodic, and are trusted not to overlap. */
status slice_connect(const comm *ranks, const mesh *rows, mesh_slice *out, error *err);

/* Sends each cell to the rank that `owner` names, and gives each rank its part, with ghosts. */
status slice_move(const comm *ranks, const mesh_slice *s, const int32_t *owner, mesh *part, error *err);

/* Collective. Frees an array that has an item for each cell of the slice, and returns one for the part's cells and
 * ghosts. It does nothing if the array is NULL or *st is a failure, and otherwise sets *st. */
void *slice_move_items(const comm *ranks, const mesh_slice *s, const mesh *part, void *items, size_t item_bytes,
                       status *st, error *err);

/* Collective. Whether any rank's cells have such a face. */
bool slice_has_boundary(const comm *ranks, const mesh_slice *s, boundary kind);

void slice_free(mesh_slice *s); /* Accepts a zeroed slice, and leaves one. */
