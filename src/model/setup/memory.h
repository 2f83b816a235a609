/* Refuses a run that cannot fit in memory as soon as that is certain, since the set-up of so large a mesh takes long.
 * The figures are from below; the solver judges what passes. */
#pragma once

#include "mesh/slice.h"
#include "solver/footprint.h"
#include "yaml/tree.h"

typedef struct model model;

typedef struct model_memory {
  double room; /* For the solver, on all ranks together. 0 sets no limit, and the checks below then pass. */
  footprint footprint;
} model_memory;

/* Collective. Sets the model's `memory`. */
void model_limit_memory(const node *config, model *m);

/* Not collective. For the mesher: the least that a run takes for a cell of a box. `context` is the model. */
double model_cell_bytes(const void *context, int32_t group, const double position[3], double depth);

/* Not collective. Before the file of the mesh is read, if its header has the number of cells. */
status model_check_file_memory(const node *config, const model *m, error *err);

/* Collective. Once the slices' cells have their materials. */
status model_check_memory(const node *config, const mesh_slice *s, const model *m, error *err);
