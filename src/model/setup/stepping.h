/* The order, the cluster and the start of each cell: those of a stored run, or else chosen. */
#pragma once

#include "setup/model.h"

/* Collective, for the slice that the problem has. `cells` needs no limits, and `cost` is its own array of costs, which
 * this fills in. `from` may be NULL. */
status model_choose_stepping(const node *config, const model_checkpoint *from, const mesh_slice *s,
                             const lts_cells *cells, float *cost, model *m, error *err);
