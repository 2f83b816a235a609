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

/* What the problem's surveys add to a solver of that size, which is cut into that many parts. */
typedef struct survey_footprint {
  double list_bytes;    /* Like the solver's own. */
  double reading_bytes; /* Twice on the host, and once more on a GPU. */
  double held_bytes;    /* On the host: the samples within one step of the last cluster. */
  double sample_bytes;  /* Of one sample of each, as the sink gets them. */
} survey_footprint;

survey_footprint footprint_of_surveys(const footprint *f, double solver_bytes, int parts);

static inline double survey_host_bytes(survey_footprint s) { return s.list_bytes + 2 * s.reading_bytes + s.held_bytes; }
