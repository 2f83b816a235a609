#include "setup/basis.h"

#include "mesh/copy.h"
#include "setup/event_catalogue.h"
#include "setup/model_steps.h"
#include "setup/points_draft.h"
#include "setup/reuse.h"
#include "setup/unmeshed.h"

/* Each event of a catalogue is an item. */
static status check_item(const source_list *l, int64_t item) {
  for (int64_t i = 0; i < l->items[item].events.count; i++) TRY(sources_check_event(l, &l->items[item], i));
  return OK;
}

static bool is_misplaced(const void *sources, int64_t item) {
  source_list quiet = *(const source_list *)sources;
  quiet.err = &(error){""};
  return check_item(&quiet, item) != OK;
}

static status check_events(model *m) {
  const source_list *l = &m->points.draft->sources;
  for (int64_t item = 0; item < l->item_count; item++) {
    const status st = check_item(l, item);
    if (st != OK && m->sharing.catalogue != NULL)
      event_catalogue_add_unfit(m->sharing.catalogue, item, is_misplaced, l, l->err);
    TRY(st);
  }
  return OK;
}

/* Each event's run locates its points again, and then says what is to be said of them. */
static status locate(const node *config, model_basis *b, error *err) {
  model *m = &b->model;
  const int64_t warned = m->warnings.count;
  m->sources.on_time = m->sharing.foci != NULL; /* Only those are spread. */
  TRY(model_locate_points(config, &b->slice, m, err));
  if (m->sharing.foci == NULL) m->warnings.count = warned;
  return check_events(m);
}

status model_basis_load(const node *config, const comm *ranks, basis_options options, model_basis *out, error *err) {
  model *m = &out->model;
  *out = (model_basis){0};
  if (options.has_foci) TRY(foci_check_config(config, err));
  TRY(comm_agree(ranks, model_begin(config, ranks, NULL, m, err), err));
  m->sharing.is_basis = true;
  m->meshing.planned_parts = options.planned_parts;
  m->meshing.listener = options.listener;
  if (options.runs) model_limit_memory(config, m);
  if (options.has_foci) TRY(comm_agree(ranks, foci_create(config, m, err), err));
  const event_catalogue *events = NULL;
  TRY(comm_agree(ranks, model_find_catalogue(config, m, &events, err), err));
  TRY(model_load_cells(config, &out->slice, m, err));
  return locate(config, out, err);
}

int64_t model_basis_sharpest_event(const model_basis *b) {
  const source_list *l = &b->model.points.draft->sources;
  int64_t sharpest = 0;
  for (int64_t i = 0; i < l->item_count; i++)
    if (l->items[i].band > l->items[sharpest].band) sharpest = i;
  return sharpest;
}

static status begin_share(const node *config, model_share share, const model_checkpoint *from, model *m, error *err) {
  const model *b = &share.basis->model;
  model_read_settings(config, b->problem.ranks, m);
  m->sharing = (model_sharing){.basis = share.basis, .event = share.event};
  if (share.is_adjoint) model_prepare_adjoint(config, m);
  m->defaults = b->defaults;
  m->projection = b->projection;
  m->warnings = b->warnings;
  m->problem.cfl = b->problem.cfl;
  m->sources.on_time = from != NULL ? from->sources_on_time : m->problem.cfl == 0;
  for (int64_t i = 0; i < b->inputs.count; i++) TRY(model_add_input(m, b->inputs.paths[i], err));
  return model_read_faults(config, m, err);
}

/* The run's own steps change the slice and its materials, so it gets copies of those. */
static status take_cells(const node *config, mesh_slice *slice, model *m, error *err) {
  const model_basis *basis = m->sharing.basis;
  const model *b = &basis->model;
  m->whole = (model_whole){.cells = b->whole.cells, .fluid_cells = b->whole.fluid_cells, .box = b->whole.box};
  m->clock.crossing = b->clock.crossing;
  m->attenuation = b->attenuation;
  if (m->attenuation.mechanisms > 0) problem_use_term(&m->problem, &attenuation_term, &m->attenuation);
  m->meshing = b->meshing;
  m->meshing.reused = NULL;
  m->materials = b->materials;
  m->problem.materials = m->materials.of_cell =
      array_copy(b->materials.of_cell, basis->slice.mesh.cell_count, sizeof(material));
  TRY(mesh_copy(&b->meshing.rows, &m->meshing.rows, err));
  if (m->materials.of_cell == NULL) return fail_memory(err);
  TRY(slice_copy(m->problem.ranks, &basis->slice, slice, err));
  const node *reuse = node_find(node_find(config, "time_stepping"), "reuse");
  return reuse != NULL ? model_find_reused(reuse, m, err) : OK;
}

status model_load_share(const node *config, model_share share, const model_checkpoint *from, model *out, error *err) {
  const comm *ranks = share.basis->model.problem.ranks;
  mesh_slice slice = {0};
  status st = begin_share(config, share, from, out, err);
  if (st == OK && share.basis->places != NULL) return model_place_points(config, share.basis->places, out, err);
  if (st == OK) st = take_cells(config, &slice, out, err);
  st = comm_agree(ranks, st, err);
  if (st == OK) st = model_load_rest(config, from, &slice, out, err);
  slice_free(&slice);
  return st;
}

void model_basis_free(model_basis *b) {
  slice_free(&b->slice);
  model_free(&b->model);
}
