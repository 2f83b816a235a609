/* The key `materials`. */
#pragma once

#include "config/config.h"
#include "mesh/slice.h"
#include "solver/problem.h"

typedef struct model model;

typedef struct model_materials {
  int64_t count;
  struct material_entry *table; /* By group. */
  material *of_cell;            /* Those of the problem. */
} model_materials;

/* Not collective. Reads what each group is made of. There is no mesh yet, so for a mesh from a file the
 * materials themselves wait for model_load_materials. */
status model_read_materials(const node *config, model *m, error *err);

bool model_has_material(const model *m, int32_t group);

/* Whether a group is a fluid throughout. For mesh.box it needs no mesh. */
bool model_group_is_fluid(const model *m, int32_t group);

/* The speed of the slowest wave, S in a solid and P in a fluid, at a point of mesh.box that lies `depth` below the
 * ground. It needs no mesh, is above 0 for a group that has a material, and is for one thread at a time. */
double model_slowest_speed(const model *m, int32_t group, const double position[3], double depth);

/* Collective. Checks the materials against the slices' cells, and gives each cell its own. */
status model_load_materials(const node *config, const mesh_slice *s, model *m, error *err);

/* Collective. Gives a part's cells and ghosts the materials that they have in the slices. */
status model_move_materials(const mesh_slice *s, const mesh *part, model *m, error *err);

void model_materials_free(model_materials *materials);
