/* What a solver would allocate for each cell, found without allocating it. */
#pragma once

#include "solver/material.h"

typedef struct footprint {
  const problem *problem;
  const lts_clusters *clusters;
  bool on_gpu;
  double cell_bytes[CELL_KINDS]; /* The solution and the coefficients. */
  double slot_bytes[CELL_KINDS], mechanism_bytes[CELL_KINDS];
} footprint;

/* Borrows `p`, which has its clusters. Fails as solver_supports does. */
status footprint_find(const problem *p, footprint *out, error *err);

/* The same for kernels that have been chosen, with their adjoints if they have been added, but without the tape. */
struct backend;
footprint footprint_of_backend(const struct backend *b, const problem *p, const lts_clusters *c);

/* With its share of each face's slots, and all of them where the face is between two ranks. `part_of` gives the rank
 * of each cell of a whole mesh. If it is NULL, only the ghosts are on other ranks. */
double footprint_of_cell(const footprint *f, const int32_t *part_of, local_index cell);
