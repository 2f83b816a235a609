/* An order for each cell: the lowest that resolves the waves there. docs/method.md has the rules. */
#pragma once

#include "setup/model.h"

/* Collective, for the slice that the problem has. `cells` has its neighbours and ghosts, and so has `orders`. A `slack`
 * above 1 gives lower orders, which still do for a run that is only somewhat like the one that they were chosen for. */
status model_choose_orders(const node *config, const model *m, const mesh_slice *s, const lts_cells *cells,
                           double slack, uint8_t *orders, error *err);

/* Not collective. The lower orders that the config and the build allow, as bits like a problem's. */
unsigned model_allowed_orders(const node *config, const model *m);

/* Not collective. Sets marked[cell] for each cell of the slice that holds a source or a share of one. */
void model_mark_sources(const model *m, const mesh_slice *s, bool *marked);

/* Collective. Whether any rank's cells have such a face. */
bool model_has_boundary(const model *m, const mesh *cells, boundary kind);

/* Collective, for the slice. Notes in the model's `points` whether a source is in the air. */
void model_find_airborne_sound(model *m, const mesh_slice *s);

/* Not collective. Whether one is, and the cell is of the ground or the water that its sound shakes. */
bool model_feels_sound(const model *m, local_index cell);
