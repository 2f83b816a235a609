/* The steps of loading a model, for model.c and for those that share a basis. Private to this module. */
#pragma once

#include "setup/model.h"

/* Not collective. Starts a model with what the config says of the scheme and the clock. */
void model_read_settings(const node *config, const comm *ranks, model *out);

/* Not collective. Asks for what an adjoint run needs of the sources, before they are located. */
void model_prepare_adjoint(const node *config, model *m);

/* Both are collective. The first gives each rank a slice of the mesh with its materials. The second does all the rest,
 * and frees the slice as soon as it can. */
status model_load_cells(const node *config, mesh_slice *slice, model *m, error *err);
status model_load_rest(const node *config, const model_checkpoint *from, mesh_slice *slice, model *m, error *err);
