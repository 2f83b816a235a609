/* The keys `materials` and `projection`. */
#pragma once

#include "config/config.h"
#include "solver/problem.h"

typedef struct model model;

typedef struct model_materials {
  struct material_entry *table;
  material *of_cell;
} model_materials;

/* Not collective. Reads the projection and what each group is made of. There is no mesh yet. */
status model_read_materials(const node *config, model *m, error *err);

/* Collective. Checks the materials against these cells, and gives each cell its own. */
status model_load_materials(const node *config, const mesh *cells, model *m, error *err);

/* Not collective. Sets the materials of these cells and their ghosts anew. */
status model_fill_materials(const node *config, const mesh *cells, model *m, error *err);

void model_materials_free(model_materials *materials);
