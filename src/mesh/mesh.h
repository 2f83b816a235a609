/* A conforming mesh of tetrahedra with its neighbours and boundaries resolved: what the solver runs on. */
#pragma once

#include "base/error.h"
#include "base/index.h"

#include <stdbool.h>
#include <stddef.h>

/* What a face is. Both sides of an inner face have the same. The values are stored, so none may change. */
typedef enum boundary {
  BOUNDARY_NONE, /* An inner face that is welded. */
  BOUNDARY_FREE_SURFACE,
  BOUNDARY_ABSORBING,
  BOUNDARY_PERIODIC,
  BOUNDARY_SEA_SURFACE, /* A free surface under gravity. */
  BOUNDARY_FAULT,       /* An inner face of the fault with the usual tag. */
  BOUNDARY_FIRST_TAG = 65,
  BOUNDARY_LAST_TAG = 255 /* Each value from the first to this is an inner face of the fault with that tag. */
} boundary;

enum { USUAL_FAULT_TAG = 3 };
#define FAULT_TAGS "3, or 65 to 255"

static inline bool is_fault_tag(int64_t tag) {
  return tag == USUAL_FAULT_TAG || (tag >= BOUNDARY_FIRST_TAG && tag <= BOUNDARY_LAST_TAG);
}
static inline boundary boundary_of_fault(int tag) { return tag == USUAL_FAULT_TAG ? BOUNDARY_FAULT : (boundary)tag; }
static inline bool boundary_is_fault(boundary b) { return b == BOUNDARY_FAULT || b >= BOUNDARY_FIRST_TAG; }
static inline int boundary_fault_tag(boundary b) { return b == BOUNDARY_FAULT ? USUAL_FAULT_TAG : (int)b; }

/* An outer face has no neighbour, and an inner one touches its neighbour. A periodic face is neither. */
static inline bool boundary_is_free(boundary b) { return b == BOUNDARY_FREE_SURFACE || b == BOUNDARY_SEA_SURFACE; }
static inline bool boundary_is_outer(boundary b) { return boundary_is_free(b) || b == BOUNDARY_ABSORBING; }
static inline bool boundary_is_inner(boundary b) { return b == BOUNDARY_NONE || boundary_is_fault(b); }

/* Cells keep the order of their file. Each cell's vertices are ordered so that the two sides of a face, periodic
 * ones too, list its three vertices in the same order. Cells therefore have either orientation. */
typedef struct mesh {
  local_index cell_count, vertex_count;
  double (*vertices)[3];
  local_index (*cells)[4];
  int32_t *group;
  local_index (*neighbour_side)[CELL_FACES]; /* The side across each face, or NO_SIDE at an outer one. */
  uint8_t (*boundary)[CELL_FACES];           /* A `boundary`. */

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

/* Has a bit for each of the cell's faces that is on a fault. */
uint8_t mesh_fault_faces(const mesh *m, local_index cell);

void mesh_free(mesh *m); /* Accepts a zeroed mesh, and leaves one. */

/* Whether the mesh is as described above: neighbours are mutual and list the same points, up to one translation. */
bool mesh_is_valid(const mesh *m);

/* The word for it in a config. BOUNDARY_NONE is "locked", and any fault is "fault". */
const char *mesh_boundary_name(boundary kind);

/* The three vertices of a side, in its cell's order. */
void mesh_side_vertices(const mesh *m, local_index side, local_index vertices[3]);
