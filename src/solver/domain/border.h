/* The faces that this rank shares with others. Those with one neighbour make a *link*, and both of its ends list them
 * in the same order. */
#pragma once

#include "mesh/mesh.h"

typedef struct border {
  int link_count;
  int *rank;         /* Of each link, rising. */
  int64_t *first;    /* Where each link begins in `side`, and where the last one ends. */
  local_index *side; /* This rank's side of each face. */
} border;

/* Whether there is a ghost across a face. */
static inline bool border_has_face(const mesh *m, local_index cell, int face) {
  return m->neighbour_side[cell][face] >= CELL_FACES * m->cell_count;
}

/* The number that a side has in the whole mesh. */
static inline global_id border_side_id(const mesh *m, local_index side) {
  return CELL_FACES * mesh_cell_id(m, side / CELL_FACES) + side % CELL_FACES;
}

status border_create(const mesh *m, border *out, error *err); /* Free it after a failure too. */
void border_free(border *b);                                  /* Accepts a zeroed value. */
