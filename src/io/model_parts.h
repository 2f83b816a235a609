/* The steps of model_load, one to a file, in the order that they run. Each fills its part of the model. */
#pragma once

#include "io/config.h"
#include "io/model.h"

status model_load_mesh(const node *config, model *m, error *err);
status model_load_materials(const node *config, model *m, error *err);
status model_load_sources(const node *config, const locator *cells, model *m, error *err);
status model_load_receivers(const node *config, const locator *cells, model *m, error *err);

/* Finds a point, or says where it is and where the mesh is. The caller adds the place to the message. */
status model_locate(const model *m, const locator *cells, const double position[3], mesh_point *out, error *err);
