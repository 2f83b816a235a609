/* What a solver would allocate for each cell, found from the same descriptors and routes without allocating it. */
#pragma once

#include "solver/problem.h"

/* What the cells of one equation and order take. */
typedef struct cell_footprint {
  double own_bytes; /* The solution and the coefficients. */
  double slot_bytes, law_slot_bytes[MAX_FACE_LAWS];
  double entry_bytes[MAX_TERMS]; /* An entry of the term's list, and the records that it leads to. */
} cell_footprint;

typedef struct footprint {
  const problem *problem;
  const lts_clusters *clusters;
  bool on_gpu;
  cell_footprint of[MAX_ORDER + 1][MAX_EQUATIONS];
  double face_bytes[MAX_FACE_GROUPS]; /* Of a face of each group, without its slots. */
} footprint;

/* Borrows `p`, which has its clusters. Fails as solver_supports does. */
status footprint_find(const problem *p, footprint *out, error *err);

/* The same for kernels that have been chosen, with their adjoints if they have any, but without the tape. */
struct element_sets;
footprint footprint_of_sets(const struct element_sets *sets, const struct element_sets *of_faces, const problem *p,
                            const lts_clusters *c);

/* The bytes that this rank's device, a CPU or a GPU, has for a solver. It needs only the problem's settings. */
status footprint_room(const problem *p, double *bytes, error *err);

/* From below, for a cell of the lowest order in a large mesh that need not exist yet. It needs only the problem's
 * settings too. */
double footprint_least_of_cell(const footprint *f, const material *stuff);

/* Gives each cell's, which the caller frees: with its share of each face's slots, and all of them where the face is
 * between two ranks. `part_of` gives the rank of each cell of a whole mesh. If it is NULL, only the ghosts are on other
 * ranks. */
status footprint_of_cells(const footprint *f, const int32_t *part_of, double **bytes, error *err);

/* What the problem's samplers add to a solver of that size, which is cut into that many parts. */
typedef struct sampler_footprint {
  double list_bytes;    /* Like the solver's own. */
  double reading_bytes; /* Twice on the host, and once more on a GPU. */
  double held_bytes;    /* On the host: the samples within one step of the last cluster. */
  double sample_bytes;  /* Of one sample of each, as it is handed over. */
} sampler_footprint;

sampler_footprint footprint_of_samplers(const footprint *f, double solver_bytes, int parts);

static inline double sampler_host_bytes(sampler_footprint s) {
  return s.list_bytes + 2 * s.reading_bytes + s.held_bytes;
}
