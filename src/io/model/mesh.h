/* The keys `mesh` and `boundaries`, and the sharing of the mesh among the ranks. What returns a status is collective.
 */
#pragma once

#include "config/config.h"
#include "mesh/padding.h"
#include "mesh/quality.h"
#include "mesh/slice.h"

typedef struct model model;

/* The numbers that a config's `mesh.box` and `boundaries` come to. They are stored with its mesh. */
typedef struct box_description {
  int64_t count;
  double *numbers;
} box_description;

typedef struct model_meshing {
  const char *path;   /* Of the mesh's file, or NULL for a box. */
  const char *stored; /* Of the checkpoint or model that holds the box's mesh, or NULL. */
  bool is_resumed;    /* That is the checkpoint. */
  const char *reused; /* Of the model whose steps are reused, or NULL. */
  mesh_quality quality;
  padding padding;
  double frequency;  /* The lowest that a layer of the box is sized for, or 0. */
  bool has_open_sky; /* The top absorbs because it is air. */
  bool follows_band; /* The sources' band is what sizes a layer. */

  /* Of a box, on rank 0. The mesh is zeroed if the model's own is the whole. */
  box_description description;
  mesh whole;
} model_meshing;

/* Gives each rank its slice, and sets the cells and the bounds in the model's `whole`. */
status model_load_mesh(const node *config, model *m, mesh_slice *out, error *err);

/* The step of model_load_mesh for the key `box`. Rank 0 gets all the cells. */
status model_load_box(const node *config, model *m, mesh_slice *out, error *err);

/* Once the slices have their materials: refuses a file that seems to have z down, as depths, maps and the components of
 * records take it to be up. */
status model_check_upright(const node *config, const mesh_slice *s, const model *m, error *err);

/* Finds the clusters, and gives each rank its part of the mesh. */
status model_take_part(const node *config, mesh_slice *s, model *m, error *err);

/* Not collective. On rank 0, for a box. */
const mesh *model_whole_mesh(const model *m);

/* Not collective. Where padding lies on top of the ground, the ground is the top of the user's box. */
double model_ground_in_box(const model *m, double height);

void model_meshing_free(model_meshing *meshing);
