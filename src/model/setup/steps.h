/* The longest step that each cell may take in a run. */
#pragma once

#include "setup/model.h"

/* Not collective. For a cell of the slice that the problem has. A step that the config or a stored run fixes may be as
 * long as the first. The second is what a free choice takes: it leaves the headroom, and is shorter at some sources. */
double model_step_allowed(const model *m, local_index cell);
double model_step_wanted(const model *m, local_index cell, double headroom);

/* The keys `headroom` and `source_headroom` of `time_stepping`. A run that reuses steps has none. */
double model_headroom(const node *config);
double model_source_headroom(const node *config);

/* Collective, once the model is loaded. Fills in what its `whole` says of orders, updates and padding. */
void model_count_updates(model *m);
