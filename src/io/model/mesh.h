/* The keys `mesh` and `boundaries`, and the sharing of the mesh among the ranks. What returns a status is collective.
 */
#pragma once

#include "config/config.h"
#include "mesh/quality.h"
#include "mesh/slice.h"

typedef struct model model;

typedef struct model_meshing {
  const char *path; /* Of the mesh's file, or NULL for a box. */
  mesh_quality quality;
} model_meshing;

/* Gives each rank its slice, and sets the cells and the bounds in the model's `whole`. */
status model_load_mesh(const node *config, model *m, mesh_slice *out, error *err);

/* The step of model_load_mesh for the key `box`. Rank 0 gets all the cells. */
status model_load_box(const node *box, const node *boundaries, model *m, mesh_slice *out, error *err);

/* Finds the clusters, and gives each rank its part of the mesh. */
status model_take_part(const node *config, mesh_slice *s, model *m, error *err);
