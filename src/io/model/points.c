/* What the keys of sources and receivers share. */
#include "model/points_locate.h"

#include "base/alloc.h"
#include "solver/material.h"

#include <stdlib.h>

status model_read_level(const node *keys, given_place *out, bool *found, error *err) {
  const node *z = node_find(keys, "z"), *depth = node_find(keys, "depth"), *height = node_find(keys, "height");
  if ((z != NULL) + (depth != NULL) + (height != NULL) > 1)
    return refuse(err, keys, "give just one of z, depth and height");
  *found = z != NULL || depth != NULL || height != NULL;
  if (!*found) return OK;
  out->below_ground = z == NULL;
  out->at[2] = z != NULL ? z->number : depth != NULL ? depth->number : 0 - height->number;
  return OK;
}

status model_read_place(const node *keys, given_place *out, error *err) {
  const node *x = node_find(keys, "x"), *y = node_find(keys, "y"), *position = node_find(keys, "position");
  const node *longitude = node_find(keys, "longitude"), *latitude = node_find(keys, "latitude");
  const int given = (x != NULL) + (y != NULL) + (longitude != NULL) + (latitude != NULL);
  *out = (given_place){.in_degrees = longitude != NULL};
  bool has_level = false;
  const status st = model_read_level(keys, out, &has_level, err);
  if (st != OK) return st;
  const node *east = out->in_degrees ? longitude : x, *north = out->in_degrees ? latitude : y;
  if (position == NULL && given == 2 && east != NULL && north != NULL && has_level) {
    out->at[0] = east->number;
    out->at[1] = north->number;
    return OK;
  }
  if (position == NULL || given != 0 || has_level) {
    return refuse(err, keys, "give %sx and y, or longitude and latitude, with one of z, depth and height",
                  keys->parent->kind == NODE_LIST ? "either 'position' as [x, y, z]; or " : "");
  }
  config_numbers(position, out->at);
  return OK;
}

status model_load_points(const node *config, model *m, error *err) {
  const local_index count = m->mesh.cell_count + m->mesh.ghost_count;
  bool *solid = alloc_array(count, sizeof *solid), *fluid = alloc_array(count, sizeof *fluid);
  model_finder finder = {0};
  status st = solid && fluid ? OK : fail_memory(err);
  for (local_index c = 0; c < count && st == OK; c++) {
    solid[c] = material_kind(&m->materials.of_cell[c]) == CELL_ELASTIC;
    fluid[c] = !solid[c];
  }
  if (st == OK) st = locator_create(&m->mesh, solid, &finder.cells, err);
  st = comm_agree(m->problem.ranks, st, err);
  if (st == OK) locator_set_whole(finder.cells, &m->whole.box);
  if (st == OK) st = ground_of_part(m->problem.ranks, &m->mesh, fluid, &finder.ground, err);
  if (st == OK) st = model_load_sources(config, &finder, m, err);
  if (st == OK) st = model_load_receivers(config, &finder, m, err);
  locator_destroy(finder.cells);
  ground_destroy(finder.ground);
  free(solid);
  free(fluid);
  return st;
}

void model_points_free(model_points *points) {
  free(points->sources);
  free(points->indices);
  free(points->weights);
  free(points->turns);
  free(points->terms);
  free(points->event.shown);
  for (int64_t i = 0; i < points->table_count; i++) free(points->tables[i]);
  free(points->tables);
  stations_free(&points->stations);
  free(points->receivers);
}
