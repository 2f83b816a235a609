/* When each cell starts: before any wave from a source or a fault can reach it. */
#pragma once

#include "setup/cell_steps.h"
#include "setup/model.h"

/* Collective, for the slice that the problem has, once it has its clusters. `kept` is NULL or has a stored run's steps.
 * Its starts hold wherever they are safe, and everywhere if this run `continues` it. */
status model_choose_starts(const node *config, const mesh_slice *s, const lts_cells *cells, const cell_steps *kept,
                           bool continues, model *m, error *err);

/* Gives late starts to the clusters of a loaded model's sample (mesh.h), if its own cells have any. */
status model_start_sample(const model *m, const problem *sample, const lts_cells *cells, lts_clusters *c, error *err);

/* Not collective. For what turns out to move the cells of its own accord. */
void model_start_at_once(model *m);
