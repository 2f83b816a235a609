/* The steps of model_load, one to a file, in the order that they run. Each fills its part of the model, and is
 * collective unless it says otherwise. */
#pragma once

#include "io/config.h"
#include "io/model.h"
#include "mesh/slice.h"

status model_load_mesh(const node *config, model *m, mesh_slice *out, error *err);
status model_load_materials(const node *config, const mesh *cells, model *m, error *err);
status model_take_part(const node *config, mesh_slice *s, model *m, error *err);
status model_load_points(const node *config, model *m, error *err);
status model_load_sources(const node *config, const locator *cells, model *m, error *err);
status model_load_receivers(const node *config, const locator *cells, model *m, error *err);

/* Not collective. Sets `materials` for these cells and their ghosts, once model_load_materials has read them. */
status model_fill_materials(const node *config, const mesh *cells, model *m, error *err);

typedef struct model_point {
  double position[3];
  bool prefers_fluid; /* On a face between a fluid and a solid. */

  /* What model_locate finds, alike on all ranks. */
  bool is_inside, in_fluid;
  bool is_tied; /* It touches another cell that could as well have had it. */
  int32_t group;

  bool is_own; /* True on just one rank, which then has the `place`. */
  mesh_point place;
} model_point;

status model_locate(const model *m, const locator *cells, model_point *points, int64_t count, error *err);

/* Not collective. Says where a point is and where the mesh is. The caller adds the place to the message. */
status model_check_inside(const model *m, const model_point *point, error *err);
