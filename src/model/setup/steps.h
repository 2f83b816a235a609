/* The longest step that each cell may take in a run, and what its steps cost. */
#pragma once

#include "setup/model.h"

/* Not collective. Takes the keys max_dt, headroom and source_headroom, for a run that chooses its own steps. */
void model_read_step_bounds(const node *config, model *m);

/* Not collective. For a cell of the slice that the problem has. A step that the config or a stored run fixes may be as
 * long as the first. The second is what a free choice takes: it leaves the headroom, and is shorter at some sources. */
double model_step_allowed(const model *m, local_index cell);
double model_step_wanted(const model *m, local_index cell);

/* Not collective. problem_update_cost, with the cell's share of its faults. */
float model_update_cost(const model *m, local_index cell);

/* Collective, once the model is loaded. Fills in what its `whole` says of orders, updates and padding. */
void model_count_updates(model *m);
