/* An order for each cell: the lowest that resolves the waves there. docs/method.md has the rules. */
#pragma once

#include "setup/model.h"

/* The share of a cell's update that each face with a neighbour of another order adds. */
static const double CONVERSION_COST = 0.06;

/* Collective, for the slice that the problem has. `cells` has its neighbours and ghosts, and so has `orders`. A `slack`
 * above 1 gives lower orders, which still do for a run that is only somewhat like the one that they were chosen for. */
status model_choose_orders(const node *config, model *m, const mesh_slice *s, const lts_cells *cells, double slack,
                           uint8_t *orders, error *err);

/* The same for the sample of a loaded model (mesh.h). Not collective. */
status model_choose_sample_orders(const model *m, const problem *sample, uint8_t *orders, error *err);

/* Not collective. The lower orders that the config and the build allow, as bits like a problem's. */
unsigned model_allowed_orders(const node *config, const model *m);
