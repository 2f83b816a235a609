/* What a solver would allocate for each cell, found without allocating it. */
#pragma once

#include "solver/material.h"

typedef struct footprint {
  const problem *problem;
  const lts_clusters *clusters;
  bool on_gpu;
  double cell_bytes[CELL_KINDS]; /* The solution and the coefficients. */
  double slot_bytes[CELL_KINDS], mechanism_bytes[CELL_KINDS], compensation_bytes;
} footprint;

/* Borrows `p`, which has its clusters. Fails as solver_supports does. */
status footprint_find(const problem *p, footprint *out, error *err);

/* The same for kernels that have been chosen, with their adjoints if they have been added, but without the tape. */
struct backend;
footprint footprint_of_backend(const struct backend *b, const problem *p, const lts_clusters *c);

/* The bytes that this rank's device, a CPU or a GPU, has for a solver. It needs only the problem's settings. */
status footprint_room(const problem *p, double *bytes, error *err);

/* From below, for a cell of a large mesh that need not exist yet. It needs only the problem's settings too. */
double footprint_least_of_cell(const footprint *f, const material *stuff);

/* With its share of each face's slots, and all of them where the face is between two ranks. `part_of` gives the rank
 * of each cell of a whole mesh. If it is NULL, only the ghosts are on other ranks. */
double footprint_of_cell(const footprint *f, const int32_t *part_of, local_index cell);
