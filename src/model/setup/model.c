#include "setup/model.h"

#include "base/alloc.h"
#include "config/keys.h"
#include "earth/map_keys.h"
#include "physics/physics.h"
#include "setup/ending.h"
#include "setup/event_catalogue.h"
#include "setup/foci.h"
#include "setup/model_steps.h"
#include "setup/steps.h"
#include "solver/steps.h"

#include <stdlib.h>
#include <string.h>

/* A key of time_stepping: a number, `auto`, or absent. */
static double stepping_value(const node *stepping, const char *key) {
  const node *value = node_find(stepping, key);
  if (value == NULL) return LTS_DEFAULT;
  return value->choice == CHOICE_AUTO ? LTS_AUTO : value->number;
}

static problem read_settings(const node *config) {
  const node *stepping = node_find(config, "time_stepping");
  const node *exchange = node_find(config, "comm");
  const int order = (int)config_number(config, "order");
  return (problem){.comm_mode = (comm_mode)node_find(exchange, "mode")->choice,
                   .gpu_transfer = (gpu_transfer)node_find(exchange, "gpu_transfer")->choice,
                   .comm_timeout = config_number(exchange, "timeout"),
                   .physics = &wave_physics,
                   .order = order,
                   .precision = (precision)node_find(config, "precision")->choice,
                   .backend = node_find(config, "backend")->text,
                   .plain_launches = !node_find(node_find(config, "gpu"), "graphs")->choice,
                   .cfl = config_number_or(stepping, "cfl", 0),
                   .stepping = {.rate = (int)stepping_value(stepping, "rate"),
                                .clusters = (int)stepping_value(stepping, "clusters"),
                                .dt = stepping_value(stepping, "dt")}};
}

/* Just above the limit a run is wrong long before it is large enough to be stopped. */
static void warn_of_cfl(const node *config, model *m) {
  const double safe = problem_safe_cfl(m->problem.order);
  if (m->problem.cfl <= safe) return;
  warn_with(&m->warnings, node_error, node_find(node_find(config, "time_stepping"), "cfl"),
            "at order %d a cfl above %g can be unstable, above all on a box mesh; remove the key, or confirm the end "
            "of the records with it removed",
            m->problem.order, safe);
}

status model_add_input(model *m, const char *path, error *err) {
  model_inputs *in = &m->inputs;
  char **paths = alloc_grow(in->paths, &in->capacity, in->count + 1, sizeof *paths);
  if (paths == NULL) return fail_memory(err);
  in->paths = paths;
  paths[in->count] = strdup(path);
  return paths[in->count++] != NULL ? OK : fail_memory(err);
}

status model_input(model *m, const node *value, const char **path, error *err) {
  char *found = NULL;
  status st = config_input(value, &found, err);
  if (st == OK) st = model_add_input(m, found, err);
  *path = st == OK ? m->inputs.paths[m->inputs.count - 1] : NULL;
  free(found);
  return st;
}

void model_read_settings(const node *config, const comm *ranks, model *out) {
  *out = (model){.problem = read_settings(config)};
  out->problem.ranks = ranks;
  problem_use_term(&out->problem, &sources_term, &out->sources);
  problem_use_term(&out->problem, &receivers_term, &out->receivers);
  const node *end = node_find(config, "end_time");
  out->clock.is_auto = end->choice == CHOICE_AUTO;
  model_end_at(out, out->clock.is_auto ? INFINITY : end->number);
  if (node_find(node_find(config, "time_stepping"), "reuse") == NULL) model_read_step_bounds(config, out);
  warn_of_cfl(config, out);
  model_begin_values(config, out);
}

status model_begin(const node *config, const comm *ranks, const model_checkpoint *from, model *out, error *err) {
  model_read_settings(config, ranks, out);
  TRY(model_consult_stored(config, from, out, err));
  TRY(model_read_faults(config, out, err));
  TRY(model_check_attenuation(config, err));
  TRY(projection_read(node_find(config, "projection"), out->defaults.reads_as_version1, &out->projection, err));
  return model_read_materials(config, out, err);
}

void model_prepare_adjoint(const node *config, model *m) {
  m->sources.has_slopes = node_find(node_find(config, "adjoint"), "positions")->choice;
}

status model_load_cells(const node *config, mesh_slice *slice, model *m, error *err) {
  TRY(model_load_mesh(config, m, slice, err));
  TRY(model_load_materials(config, slice, m, err));
  TRY(model_check_upright(config, slice, m, err));
  TRY(model_check_memory(config, slice, m, err));
  return m->clock.is_auto ? model_time_crossing(&slice->mesh, m, err) : OK;
}

status model_load_rest(const node *config, const model_checkpoint *from, mesh_slice *slice, model *m, error *err) {
  TRY(model_locate_points(config, slice, m, err));
  TRY(model_take_part(config, from, slice, m, err));
  slice_free(slice);
  TRY(model_load_points(config, m, err));
  m->points.summed_band = model_foci_of(m) != NULL ? m->points.band : model_moment_top_frequency(m, BAND_LEVEL);
  TRY(model_load_faults(config, m, err));
  TRY(model_load_physics(config, m, err));
  model_count_updates(m);
  return OK;
}

static status load(const node *config, const comm *ranks, const model_checkpoint *from, model_purpose purpose,
                   model *out, error *err) {
  TRY(comm_agree(ranks, model_begin(config, ranks, from, out, err), err));
  out->meshing.planned_parts = purpose.planned_parts;
  out->meshing.most_meshed = purpose.most_meshed;
  out->meshing.listener = purpose.listener;
  if (purpose.is_adjoint) model_prepare_adjoint(config, out);
  if (purpose.runs) model_limit_memory(config, out);
  mesh_slice slice = {0};
  status st = model_load_cells(config, &slice, out, err);
  if (st == OK) st = model_load_rest(config, from, &slice, out, err);
  slice_free(&slice);
  return st;
}

status model_load(const node *config, const comm *ranks, model *out, error *err) {
  return model_resume(config, ranks, NULL, out, err);
}

status model_resume(const node *config, const comm *ranks, const model_checkpoint *from, model *out, error *err) {
  return load(config, ranks, from, (model_purpose){0}, out, err);
}

status model_load_for(const node *config, const comm *ranks, model_purpose purpose, model *out, error *err) {
  return load(config, ranks, NULL, purpose, out, err);
}

static void forget_borrowed(model *m) {
  m->projection = NULL;
  m->meshing = (model_meshing){.rows = m->meshing.rows};
  m->materials = (model_materials){.of_cell = m->materials.of_cell};
}

void model_free(model *m) {
  if (m->sharing.basis != NULL) forget_borrowed(m);
  event_catalogue_destroy(m->sharing.catalogue);
  foci_destroy(m->sharing.foci);
  mesh_free(&m->mesh);
  lts_clusters_free(&m->clusters);
  free(m->orders);
  model_meshing_free(&m->meshing);
  model_materials_free(&m->materials);
  model_values_free(&m->values);
  projection_destroy(m->projection);
  model_points_free(&m->points);
  model_faults_free(&m->faults);
  model_physics_free(&m->physics);
  for (int64_t i = 0; i < m->inputs.count; i++) free(m->inputs.paths[i]);
  free(m->inputs.paths);
  *m = (model){0};
}
