/* The key `time_stepping.reuse`: the step and the clusters of an earlier run, cell by cell. */
#pragma once

#include "setup/model.h"

/* Not collective. Finds the file, which the value names itself or by its run's folder. */
status model_find_reused(const node *reuse, model *m, error *err);

/* Collective. Puts the step and the rate into the problem's request, and gives the cluster of each cell of the slice.
 * Refuses them if a cell is not stable with its step. Free *of_cell after a failure too. */
status model_reuse_steps(const node *reuse, const mesh_slice *s, model *m, uint8_t **of_cell, error *err);

/* Not collective. Overwrites the viscosity of the model's cells with that run's, if it had any. */
status model_reuse_viscosity(const model *m, double *viscosity, error *err);
