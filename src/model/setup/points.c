/* What the keys of sources and receivers share. */
#include "setup/points_draft.h"

#include "base/alloc.h"
#include "physics/material.h"
#include "setup/ending.h"
#include "setup/foci.h"

#include <stdlib.h>

status model_read_level(const node *keys, given_place *out, bool *found, error *err) {
  const node *z = node_find(keys, "z");
  const node *depth = node_find(keys, "depth");
  const node *height = node_find(keys, "height");
  if ((z != NULL) + (depth != NULL) + (height != NULL) > 1)
    return refuse(err, keys, "give just one of z, depth and height");
  *found = z != NULL || depth != NULL || height != NULL;
  if (!*found) return OK;
  out->below_ground = z == NULL;
  const node *level = z != NULL ? z : depth;
  out->at[2] = level != NULL ? level->number : 0 - height->number;
  return OK;
}

status model_read_place(const node *keys, given_place *out, error *err) {
  const node *x = node_find(keys, "x");
  const node *y = node_find(keys, "y");
  const node *position = node_find(keys, "position");
  const node *longitude = node_find(keys, "longitude");
  const node *latitude = node_find(keys, "latitude");
  const int given = (x != NULL) + (y != NULL) + (longitude != NULL) + (latitude != NULL);
  *out = (given_place){.in_degrees = longitude != NULL};
  bool has_level = false;
  TRY(model_read_level(keys, out, &has_level, err));
  const node *east = out->in_degrees ? longitude : x;
  const node *north = out->in_degrees ? latitude : y;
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

status model_read_points(const node *config, model *m, error *err) {
  if (m->points.draft != NULL) return OK;
  points_draft *draft = alloc_array(1, sizeof *draft);
  m->points.draft = draft;
  if (draft == NULL) return fail_memory(err);
  draft->sources = (source_list){.m = m, .err = err};
  const int64_t warned = m->warnings.count;
  TRY(sources_read(config, &draft->sources));
  TRY(receivers_read(config, &draft->receivers, m, err));
  if (model_foci_of(m) != NULL) foci_limit_band(m);
  if (m->sharing.foci != NULL) return foci_add_points(m, err);
  if (m->sharing.is_basis) m->warnings.count = warned; /* Each event's run reads its own points again. */
  return OK;
}

/* Collective. */
static status locate_draft(model_finder *finder, const bool *fluid, model *m, error *err) {
  locator_set_whole(finder->cells, &m->whole.box);
  TRY(ground_of_slice(m->problem.ranks, finder->slice, fluid, &finder->ground, err));
  TRY(sources_locate(finder, &m->points.draft->sources));
  TRY(receivers_locate(finder, &m->points.draft->receivers, m, err));
  return m->sharing.foci != NULL ? foci_settle(finder, m, err) : OK;
}

status model_locate_points(const node *config, const mesh_slice *s, model *m, error *err) {
  const comm *ranks = m->problem.ranks;
  const local_index count = s->mesh.cell_count;
  bool *solid = alloc_array(count, sizeof *solid);
  bool *fluid = alloc_array(count, sizeof *fluid);
  model_finder finder = {.slice = s};
  status st = solid && fluid ? model_read_points(config, m, err) : fail_memory(err);
  for (local_index c = 0; c < count && st == OK; c++) {
    solid[c] = !material_is_fluid(&m->materials.of_cell[c]);
    fluid[c] = !solid[c];
  }
  if (st == OK) st = locator_create(&s->mesh, solid, &finder.cells, err);
  st = comm_agree(ranks, st, err);
  if (st == OK) st = locate_draft(&finder, fluid, m, err);
  locator_destroy(finder.cells);
  ground_destroy(finder.ground);
  free(solid);
  free(fluid);
  return st;
}

static void free_draft(model_points *points) {
  points_draft *draft = points->draft;
  sources_forget_seissol_file(points);
  if (draft == NULL) return;
  sources_list_free(&draft->sources);
  free(draft->receivers.points);
  free(draft->source_steps);
  free(draft);
  points->draft = NULL;
}

status model_load_points(const node *config, model *m, error *err) {
  points_draft *draft = m->points.draft;
  const bool starts_at_rest = node_find(config, "initial") == NULL;
  if (draft->sources.item_count == 0 && starts_at_rest && !config_has_faults(config))
    warn_with(&m->warnings, node_error, node_find(config, "sources"), "there are none, so nothing will move");
  receivers_keep_own(&draft->receivers, m);
  status st = sampling_settle(config, &draft->sources, m, err);
  if (st == OK) st = sources_make(&draft->sources);
  if (st == OK) model_settle_end(m);
  if (draft->receivers.count == 0 && starts_at_rest && model_foci_of(m) == NULL)
    warn_with(&m->warnings, node_error, config, "no receivers, so no seismograms are written");
  if (st == OK) st = sampling_check_count(config, m, err);
  if (st == OK) st = points_find_echo(&draft->receivers, m, err);
  free_draft(&m->points);
  return st;
}

void model_points_free(model_points *points) {
  free_draft(points);
  free(points->pieces);
  free(points->origins);
  comm_received_free(&points->shares);
  free(points->sources);
  free(points->indices);
  free(points->weights);
  free(points->turns);
  free(points->terms);
  free(points->event.shown);
  for (int64_t i = 0; i < points->table_count; i++) free(points->tables[i]);
  free(points->tables);
  stations_free(&points->stations);
  stations_free(&points->skipped);
  free(points->receivers);
  free(points->receiver_ids);
}
