/* A conforming mesh of tetrahedra with its neighbours and boundaries resolved: what the solver runs on. */
#pragma once

#include "base/error.h"
#include "base/index.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum boundary { BOUNDARY_NONE, BOUNDARY_FREE_SURFACE, BOUNDARY_ABSORBING, BOUNDARY_PERIODIC } boundary;

/* Cells keep the order of their file. Each cell's vertices are ordered so that the two sides of a face, periodic
 * ones too, list its three vertices in the same order. Cells therefore have either orientation. */
typedef struct mesh {
  local_index cell_count, vertex_count;
  double (*vertices)[3];
  local_index (*cells)[4];
  int32_t *group;
  local_index (
      *neighbour_side)[CELL_FACES]; /* The side across each face, or NO_SIDE at a free surface or absorbing face. */
  uint8_t (*boundary)[CELL_FACES];  /* A `boundary`. BOUNDARY_NONE and BOUNDARY_PERIODIC faces have a neighbour. */

  /* One rank's part of a mesh also has *ghosts*: the other ranks' cells that share a face with it. They are numbered
   * from cell_count on, so a neighbour may be a ghost's side. They have a group, an id and an owner, and nothing else.
   */
  local_index ghost_count;
  global_id *id; /* Of each cell and ghost: its position in the whole mesh, rising within each. NULL in a whole mesh. */
  int32_t *owner; /* The rank of each ghost, from the first on. */
} mesh;

static inline global_id mesh_cell_id(const mesh *m, local_index cell) { return m->id != NULL ? m->id[cell] : cell; }

/* `neighbour_side` and `boundary` by the number of a side (base/index.h), which must not be a ghost's. */
static inline local_index mesh_neighbour_side(const mesh *m, local_index side) {
  return m->neighbour_side[side / CELL_FACES][side % CELL_FACES];
}
static inline boundary mesh_boundary(const mesh *m, local_index side) {
  return (boundary)m->boundary[side / CELL_FACES][side % CELL_FACES];
}

void mesh_free(mesh *m); /* Accepts a zeroed mesh, and leaves one. */

/* Whether the mesh is as described above: neighbours are mutual and list the same points, up to one translation. */
bool mesh_is_valid(const mesh *m);

/* The word for it in a config. BOUNDARY_NONE is "locked". */
const char *mesh_boundary_name(boundary kind);

/* The three vertices of a side, in its cell's order. */
void mesh_side_vertices(const mesh *m, local_index side, local_index vertices[3]);
