/* The key `materials`. */
#pragma once

#include "config/config.h"
#include "mesh/slice.h"
#include "physics/material.h"

typedef struct model model;

typedef struct model_materials {
  const char *path; /* Of the file with a row for each cell, or NULL. */
  int64_t count;
  struct material_entry *table; /* By group. */
  material *of_cell;            /* Those of the problem. */
} model_materials;

/* Not collective. Reads what each group is made of. There is no mesh yet, so for a mesh from a file the
 * materials themselves wait for model_load_materials. */
status model_read_materials(const node *config, model *m, error *err);

bool model_has_material(const model *m, int32_t group);

/* Whether any table or grid counts its depth from the ground. */
bool model_materials_use_depth(const model *m);

/* Whether a group is a fluid throughout. For mesh.box it needs no mesh. */
bool model_group_is_fluid(const model *m, int32_t group);

/* The material of a group that has one, at the reference frequency, at a point of mesh.box that lies `depth` below the
 * ground. It needs no mesh. */
material model_material_at(const model *m, int32_t group, const double position[3], double depth);

/* The constants that the cells of a group share, or NULL if they are isotropic. */
const double *model_stiffness_of(const model *m, int32_t group);

/* What a group is made of, or NULL. */
const struct medium *model_medium_of(const model *m, int32_t group);

/* The highest frequency that a cell would resolve at some order. `cells` are those that have the model's materials. */
double model_resolved_frequency(const model *m, const mesh *cells, local_index cell, int order);

/* Collective. Checks the materials against the slices' cells, and gives each cell its own. */
status model_load_materials(const node *config, const mesh_slice *s, model *m, error *err);

/* Collective. Gives a part's cells and ghosts the materials that they have in the slices. */
status model_move_materials(const mesh_slice *s, const mesh *part, model *m, error *err);

void model_materials_free(model_materials *materials);
