/* The keys `mesh` and `boundaries`, and the sharing of the mesh among the ranks. What returns a status is collective.
 */
#pragma once

#include "config/config.h"
#include "mesh/padding.h"
#include "mesh/quality.h"
#include "mesh/sample.h"
#include "mesh/slice.h"
#include "setup/stored.h"

/* The numbers that a config's `mesh.box` and `boundaries` come to. They are stored with its mesh. */
typedef struct box_description {
  int64_t count;
  double *numbers;
} box_description;

/* On rank 0, it hears of a large box before that is meshed. `hear` may be NULL. */
typedef struct mesh_listener {
  void (*hear)(void *context, const char *text);
  void *context;
} mesh_listener;

typedef struct model_meshing {
  const char *path;   /* Of the mesh's file, or NULL for a box. */
  const char *stored; /* Of the checkpoint or model that holds the box's mesh, or NULL. */
  bool is_resumed;    /* That is the checkpoint. */
  const char *reused; /* Of the model whose steps are reused, or NULL. */
  mesh_listener listener;
  mesh_quality quality;
  padding padding;
  double frequency;         /* The lowest that a layer of the box is sized for, or 0. */
  double highest_frequency; /* The highest that a layer or a region is sized for, or 0. */
  bool has_sizes;           /* A layer or a region is given a size. */
  bool has_open_sky;        /* The top absorbs because it is air. */
  bool follows_band;        /* The sources' band is what sizes a layer. */

  int fault_tag;          /* That of `mesh.box.fault`, or 0. */
  double fault_normal[3]; /* See model_fault_normal. */

  bool seems_upside_down; /* See model_check_upright. */

  /* Of a box, to be stored. The rows (mesh/build.h) are zeroed if the model's own mesh is the whole. */
  box_description description;
  mesh rows;
  global_id first_cell, first_vertex;
  int64_t vertex_total;

  /* If the sample has cells, the model's own mesh only stands in for the box's. See model_purpose. */
  int planned_parts;
  double most_meshed;
  mesh_sample sample;
  padding sample_padding;
} model_meshing;

/* Gives each rank its slice, and sets the cells and the bounds in the model's `whole`. */
status model_load_mesh(const node *config, model *m, mesh_slice *out, error *err);

/* The step of model_load_mesh for the key `box`. Rank 0 gets all the cells if it is periodic. */
status model_load_box(const node *config, model *m, mesh_slice *out, error *err);

/* Once the slices have their materials: finds whether a file seems to have z down. The waves do not mind, and it may be
 * a cave's roof, so it runs. But it has no ground until `mesh.axes` is given, and what needs one is refused. */
status model_check_upright(const node *config, const mesh_slice *s, model *m, error *err);

#define SAY_WHERE_Z_POINTS                                                                                             \
  "if the mesh's z points down, add 'mesh.axes: north_east_down' and give all else in the file's y, x and -z, as "     \
  "`seissolc import` does; if it points up, add 'mesh.axes: east_north_up'"

/* Finds how the cells step, and gives each rank its part of the mesh. `from` may be NULL. */
status model_take_part(const node *config, const model_checkpoint *from, mesh_slice *s, model *m, error *err);

/* Not collective. What the faces of the fault with this tag are. Refuses a number that is no fault's tag. */
status model_read_fault_tag(const node *tag, boundary *out, error *err);

/* Not collective. The unit normal of `mesh.box.fault` if that has this tag, and otherwise NULL. It points into the
 * hanging wall, which is on the right of the strike, for an upright fault too. */
const double *model_fault_normal(const model *m, int tag);

/* Not collective. For a box. */
const mesh *model_box_rows(const model *m);

/* Not collective. Where padding lies on top of the ground, the ground is the top of the user's box. */
double model_ground_in_box(const model *m, double height);

void model_meshing_free(model_meshing *meshing);
