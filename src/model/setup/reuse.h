/* The key `time_stepping.reuse`: the steps, orders and starts of an earlier run, cell by cell. */
#pragma once

#include "setup/model.h"

/* Not collective. Finds the file, which the value names itself or by its run's folder. */
status model_find_reused(const node *reuse, model *m, error *err);

/* Both are collective. The first gives its step and rate, and the steps of each cell of the slice: free those after a
 * failure too. The second, once the problem has them, refuses them if a cell is not stable. */
status model_read_reused(const mesh_slice *s, const model *m, lts_request *request, cell_steps **of_cell, error *err);
status model_check_reused(const node *config, const mesh_slice *s, const model *m, const cell_steps *of_cell,
                          error *err);

/* Not collective. Overwrites the viscosity of the model's cells with that run's, if it had any. */
status model_reuse_viscosity(const model *m, double *viscosity, error *err);
